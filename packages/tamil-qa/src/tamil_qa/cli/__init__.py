"""The `tamil-qa` command."""

from tamil_qa.cli import checks, review
from tamil_text.command import CommandLine

app = CommandLine("Find, explain, repair and review bad English-Tamil translations.")
for command in (checks.score, checks.summary, checks.repair, checks.fit, review.release):
    app.command()(command)
app.add_typer(review.app, name="review")
