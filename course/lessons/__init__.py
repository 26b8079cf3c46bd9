"""The built-in lessons, one to a folder. None imports another, and the engine imports none.

lesson.py       its `LESSON`, which `course.catalogue` finds
checks/         what each exercise demands, its known mistakes, hints and drills
labs/           one lab to a file
figures.py      what its notebook draws
reflection.py   what its Feynman lab asks

Any other file is arithmetic or drawing that those share with each other or with the notebook.

In grading, a student's code can read whatever the notebook imports, and whatever that imports. So
a file that the notebook imports must not define or import a function that an exercise asks for.
"""
