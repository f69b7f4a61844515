import csv
import io


def as_text(cell):
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def export_answers(answers):
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["name", "score", "comment"])
    writer.writerows([as_text(a["name"]), a["score"], as_text(a["comment"])] for a in answers)
    return out.getvalue()
