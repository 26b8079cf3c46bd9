"""A person at Formgrader, with a browser of their own."""

from playwright.sync_api import expect

from tests.grading.classroom import ASSIGNMENT, ESSAY

SERVER = ("jupyter_server",)
expect.set_options(timeout=30_000)


class Marker:
    def __init__(self, browser, server, room):
        self.server, self.room, self.errors = server, room, []
        self.context = browser.new_context(viewport={"width": 1366, "height": 768})
        self.context.set_default_timeout(30_000)
        self.new_tab()
        self.sign_in()

    def new_tab(self):
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error))

    def sign_in(self):
        self.context.request.get(self.server.url("api/status"))

    def leave(self):
        """Close the browser, once the server has finished with all that it was asked."""
        self.page.close()
        for _ in range(2):  # It takes requests in turn, and one may still have been on its way.
            self.sign_in()
        self.context.close()

    def address(self, path):
        """With no token, so that the login cookie and the XSRF check are what let it in."""
        return f"http://127.0.0.1:{self.server.port}/formgrader/{path}"

    def visit(self, path):
        return self.page.goto(self.address(path))

    def submission(self, student):
        with self.room.gradebook() as gradebook:
            return gradebook.find_submission_notebook(ASSIGNMENT, ASSIGNMENT, student).id

    def open(self, student):
        self.visit(f"submissions/{self.submission(student)}/")
        expect(self.total).not_to_be_empty()
        return self

    def is_at(self, student):
        self.page.wait_for_url(f"**/submissions/{self.submission(student)}/*")
        expect(self.total).not_to_be_empty()

    def come_back(self):
        """Return to the tab, at which the page asks what has changed."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    @property
    def total(self):
        return self.page.locator("#total")

    @property
    def standing(self):
        return self.page.locator("#standing")

    def question(self, cell=ESSAY):
        return self.page.locator(f'[data-question="{ASSIGNMENT}/{cell}"]')

    def box(self, field, cell=ESSAY):
        return self.question(cell).locator(f"[data-field={field}]")

    def note(self, field, cell=ESSAY):
        return self.question(cell).locator(f'[id^="note:{field}:"]')

    def button(self, name, cell=None):
        return (self.question(cell) if cell else self.page).get_by_role("button", name=name)

    def enter(self, field, text, cell=ESSAY):
        self.box(field, cell).fill(text)
        self.page.keyboard.press("Escape")
        return self.note(field, cell)

    def save(self, field, text, cell=ESSAY):
        expect(self.enter(field, text, cell)).to_have_text("Saved.")

    def rows(self, listing):
        """A list's rows, as text."""
        self.visit(listing)
        self.page.locator("table.dataTable").wait_for()
        return [" ".join(row.split()) for row in self.page.locator("tbody tr").all_inner_texts()]
