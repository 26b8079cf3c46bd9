"""What a student uses: checks and hints, the work folder, progress and the study tools."""
