import re


def download_response(name, body):
    name = re.sub(r'[^ -~]|["\\]', "_", name)
    head = f"HTTP/1.1 200 OK\r\nContent-Length: {len(body)}\r\n"
    head += f'Content-Disposition: attachment; filename="{name}"\r\n\r\n'
    return head.encode() + body
