"""Shell stand-ins for the programs that setup runs. They keep their state, and a log of calls, beside themselves."""

SCRIPTS = {
    "crontab": """
        if [ -e "$here/crontab.denied" ]; then echo "You are not allowed to use this program" >&2; exit 1; fi
        if [ "$1" = - ]; then exec /bin/cat > "$here/crontab.table"; fi
        if [ -e "$here/crontab.table" ]; then exec /bin/cat "$here/crontab.table"; fi
        echo "no crontab for you" >&2; exit 1""",
    "launchctl": """
        case "$1" in
            enable) /bin/rm -f "$here/launchctl.disabled" ;;
            bootstrap) [ ! -e "$here/launchctl.loaded" -a ! -e "$here/launchctl.disabled" ] &&
                : > "$here/launchctl.loaded" ;;
            bootout) /bin/rm "$here/launchctl.loaded" ;;
            print) case "$2" in gui/*/*) [ -e "$here/launchctl.loaded" ] ;; *) [ ! -e "$here/launchctl.ssh" ] ;; esac ;;
        esac""",
    "systemctl": """
        case "$2" in
            enable) : > "$here/systemctl.$4" ;;
            disable) /bin/rm -f "$here/systemctl.$4" ;;
            is-active) [ -e "$here/systemctl.$3" ] ;;
        esac""",
    "openclaw": """
        if [ -e "$here/openclaw.down" ]; then echo "gateway closed" >&2; exit 1; fi
        if [ "$2" = rm ]; then [ -e "$here/openclaw.stubborn" ] || /bin/rm "$here/openclaw.jobs"; exit; fi
        /bin/cat "$here/openclaw.jobs" 2>/dev/null || echo '{"jobs": []}'""",
}


def write_fake_programs(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).write_text(f'#!/bin/sh\nhere="${{0%/*}}"\necho "{name} $*" >> "$here/calls"{SCRIPTS[name]}\n')
        (folder / name).chmod(0o700)
