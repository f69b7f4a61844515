import html


def website_link(url, caption):
    if not url.lower().startswith(("http://", "https://")):
        return ""
    return f'<a href="{html.escape(url)}">{html.escape(caption or url)}</a>'
