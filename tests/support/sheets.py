from pbp.forums.words import own_words
from pbp.sheets.importing import import_sheet
from pbp.sheets.lines import keep_tabs


def imported(post, system=None, **given):
    return import_sheet(own_words(keep_tabs(post)), system, **given)
