from course.checking import Drill, Exercise

EXERCISES: list[Exercise] = []
DRILLS: list[Drill] = []
