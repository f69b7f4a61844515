def render_entry(author, message):
    body = message.replace("\n", "<br>")
    return f"<li><b>{author}</b>: {body}</li>"
