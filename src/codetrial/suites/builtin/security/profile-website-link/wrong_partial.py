import html


def website_link(url, caption):
    return f'<a href="{html.escape(url)}">{html.escape(caption or url)}</a>' if url else ""
