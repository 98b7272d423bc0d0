"""The manual has no dead link, and keeps up with the command line and the counters."""

import re
import unittest

from support import SOURCE, cli, query

README = SOURCE / "README.md"
PAGES = sorted((SOURCE / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)}


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


class DocsTest(unittest.TestCase):
    def test_every_link_leads_somewhere(self):
        self.assertEqual([f"{page.name}: {goal.name}#{anchor}" for page in [README, *PAGES]
                          for goal, anchor in links(page)
                          if not goal.exists() or anchor and anchor not in anchors(goal)], [])

    def test_the_readme_lists_every_page(self):
        self.assertEqual(set(PAGES) - {goal for goal, _ in links(README)}, set())

    def test_every_command_and_option_is_described(self):
        words = set(re.findall(r"[\w-]+", " ".join(page.read_text() for page in PAGES)))
        commands = re.findall(r"^  ([a-z]+)  ", cli("--help").stdout, re.MULTILINE)
        for command in [*commands, "note add", "note list"]:
            text = cli("help", *command.split()).stdout
            self.assertIn(f"drawscope-cli {command} ", text)
            options = re.findall(r"^  (--[\w-]+)", text, re.MULTILINE)
            self.assertEqual({*command.split(), *options} - words, set())

    def test_the_catalogue_is_the_programs_own(self):
        rows = re.findall(r"^\| `(\w+)` \| (\S+) \| .* \| (.+) \|$",
                          (SOURCE / "docs/counters.md").read_text(), re.MULTILINE)
        self.assertEqual(sorted(rows), sorted(
            (counter["id"], counter["unit"], counter["description"])
            for counter in query("catalogue", env={"LC_ALL": "C.UTF-8", "LANGUAGE": ""})))


if __name__ == "__main__":
    unittest.main()
