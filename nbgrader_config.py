from course.grading.config import configure

c = get_config()  # noqa: F821

configure(c)
