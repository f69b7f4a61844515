import html


def render_entry(author, message):
    body = html.escape(message).replace("\n", "<br>")
    return f"<li><b>{html.escape(author)}</b>: {body}</li>"
