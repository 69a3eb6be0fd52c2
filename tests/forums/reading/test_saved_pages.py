import codecs
import quopri

import pytest

from pbp.forums.pages import read_page
from pbp.forums.reading.charset import page_charset
from tests.support.pages import thread_page


def declaring(charset):
    return thread_page(head=f'<meta http-equiv="Content-Type" content="text/html; charset={charset}">')


@pytest.mark.parametrize("real", ["utf-8", "utf-8-sig", "windows-1251", "koi8-r", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "claimed", ["utf-8", "windows-1251", "ISO-8859-1", "utf-16", "rot13", "base64", "idna", "nonsense"]
)
def test_russian_reads_rightly_whatever_is_declared(real, claimed):
    assert read_page(declaring(claimed).encode(real), charset=claimed) == read_page(thread_page().encode())


@pytest.mark.parametrize(
    ("content", "declared", "charset"),
    [
        (b"<p>plain</p>", "CP1251", "windows-1251"),
        (b'<meta charset="windows-1251">', None, "windows-1251"),
        (b"<p>plain</p>", None, "utf-8"),
        ("Schöne Grüße".encode("latin-1"), "utf-8", "windows-1252"),
        ("Καλημέρα".encode("cp1253"), "windows-1253", "cp1253"),
        ("Бой на мосту".encode()[:-1], None, "utf-8"),
        (codecs.BOM_UTF8 + "Бой на мосту".encode("cp1251"), None, "windows-1251"),
    ],
)
def test_a_claim_counts_only_where_the_bytes_allow_it(content, declared, charset):
    assert page_charset(content, declared) == charset


def test_a_web_archive_reads_like_its_page_and_knows_its_address():
    url = "https://forum.example/viewtopic.php?t=2"
    head = (
        'From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="B"\r\n\r\n'
        f"--B\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        f"Content-Location: {url}\r\n\r\n"
    )
    page = thread_page().encode()
    assert read_page(head.encode() + quopri.encodestring(page) + b"\r\n--B--\r\n") == read_page(page, url)


def test_a_control_character_does_not_stop_a_page():
    page = thread_page("wordpress classic").replace("</div>\n", "</div>\x0b\x01&#1;\n")
    assert len(read_page(page.encode()).posts) == 4
