import csv
import io


def export_answers(answers):
    out = io.StringIO()
    writer = csv.DictWriter(out, ["name", "score", "comment"])
    writer.writeheader()
    writer.writerows(answers)
    return out.getvalue()
