"""The desk's own words for messages whose cure is a command, a flag or a line of TOML."""

from pbp.messages import Language, Message

# By the words that give such a message away. The desk's wording is filled from that message's values.
DESK_WORDING = {
    "pbp queue": Message("There is no draft {id}. The queue lists those that wait."),
    "pbp draft": Message("You rejected the last draft. It is made again when anything changes, or when you ask."),
    "--unread": Message(
        "The thread could not be read, so a move may have changed. {why} Try later, or press “Approve unread”."
    ),
    "--reopen": Message("Only a published round can be replayed. Press “Undo” for this one."),
    "Go on with pbp recover": Message("{game} was restored from a backup. First press “Catch up” on its Round tab."),
    "or with pbp recover": Message(
        "{game} is paused, as its state may be older than its thread. Catch up on its Round tab."
    ),
    "--phase": Message(
        "Find the last receipt of scene “{scene}” in the thread and type its phase, or 0 if it has none."
    ),
    "Add one with pbp init": Message("There is no game “{name}”, nor any other. Add one under “Set up”."),
    "Run pbp login": Message("No password is stored for {user}. Give it in the game's settings."),
    "no keyring that pbp can use": Message(
        "This computer has no keyring to keep a password in. Put it in an environment variable and name that under "
        "“Without a keyring”, or do without a login and paste the posts yourself."
    ),
    "set gm in the configuration": Message(
        "Post {post} holds the marker of draft {id}, but its author, {author}, is not known as the GM. If that is "
        "you, give your name in the game's settings and mark the draft as posted."
    ),
    "let `pbp learn` work out": Message(
        "pbp finds no posts on this page. Check that it is the thread's. If so, paste them one by one, or choose "
        "“Teach pbp this forum” in the game's settings."
    ),
    "let `pbp learn` write": Message(
        "What pbp was taught about this forum has a mistake. Teach it again from the game's settings."
    ),
    "quiet_hours cannot be": Message(
        "“{text}” will not do for quiet hours. Write a start and an end, such as 23:00-08:00."
    ),
    "quiet_days lists": Message(
        "The clock stands still on every day of the week. Leave a day out, or pause the game instead."
    ),
    "Add a [[cast]] table": Message("the scene has nobody in it. Add the characters and their foes."),
    "as in hp = ": Message("a character needs hit points."),
    "as in guard = ": Message("say whom to guard."),
    "such as at = ": Message("The scene has a map, so {name} needs a cell, such as A1."),
    "with held = false": Message("All of these are in hand: {names}. Put some away."),
}


def spoken(message: Message, language: Language) -> str:
    return _reworded(message).text(language)


def _reworded(message: Message) -> Message:
    wording = next((own for telltale, own in DESK_WORDING.items() if telltale in message.template), message)
    values = {name: _reworded(value) if isinstance(value, Message) else value for name, value in message.values.items()}
    return Message(wording.template, **values)
