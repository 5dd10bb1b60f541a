#!/bin/sh
# octoprint.sh DIR PORT: OctoPrint with no printer attached; every request is signed in as admin.
# pip: OctoPrint==1.11.3
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
bin=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/octoprint/venv/bin
cd "$DIR"; export HOME="$DIR"; touch .seeding
# The disabled plugins are those that reach the network, manage the machine or open a wizard.
cat >config.yaml <<'END'
accessControl: {trustRemoteUser: true, remoteUserHeader: X-User, defaultReauthenticationTimeout: 0}
server:
  firstRun: false
  onlineCheck: {enabled: false}
  pluginBlacklist: {enabled: false}
  seenWizards: {corewizard: 4, classicwebcam: 1}
plugins:
  _disabled: [achievements, announcements, backup, classicwebcam, discovery, errortracking, file_check, health_check,
    pi_support, pluginmanager, softwareupdate, tracking]
END
mkdir uploads printerProfiles
for name in bracket bracket_v2 failed_vase hinge vase; do printf '; %s\nG28\nG1 X10 Y10 E1\n' $name >uploads/$name.gcode; done
{ echo "#!$bin/python"; cat <<'END'; } >holds
# holds EXPRESSION...: every Python expression about the stored state is true.
import pathlib, sys, yaml
home = pathlib.Path(__file__).parent
def load(name):
    return yaml.safe_load((home / name).read_text()) if (home / name).exists() else {}
def setting(path):
    value = config
    for key in path.split('.'):
        value = (value or {}).get(key)
    return value
config, users, groups = load('config.yaml'), load('users.yaml'), load('groups.yaml').get('groups', {})
profiles = {p['name']: p for p in map(load, home.glob('printerProfiles/*.profile'))}
files = {str(p.relative_to(home / 'uploads')) for p in home.glob('uploads/**/[!.]*')}
scripts = {p.name: p.read_text().strip() for p in home.glob('scripts/gcode/*')}
sys.exit(not all(map(eval, sys.argv[1:])))
END
chmod +x holds
"$bin/python" - <<'END'
import copy, yaml
from octoprint.printer.profile import PrinterProfileManager
people = {name: {'active': True, 'password': '!', 'groups': ['users'], 'permissions': [], 'settings': {}}
          for name in ('admin', 'intern', 'mlopez', 'tbeck', 'tbecker')}
people['admin']['groups'] = ['admins', 'users']
with open('users.yaml', 'w') as out:
    yaml.safe_dump(people, out)
for key, name, width in [('_default', 'Default', 200), ('mini', 'Mini', 180), ('large', 'Large Format', 400)]:
    profile = copy.deepcopy(PrinterProfileManager.default) | {'id': key, 'name': name, 'model': 'Generic'}
    profile['volume'].update(width=width, depth=width)
    with open(f'printerProfiles/{key}.profile', 'w') as out:
        yaml.safe_dump(profile, out)
END
cat >serve.py <<'END'
import octoprint
from tornado.httputil import HTTPHeaders
# Adds the header that a signing-in reverse proxy would.
parse = HTTPHeaders.parse
HTTPHeaders.parse = lambda text, **options: parse(text.rstrip() + '\r\nX-User: admin\r\n', **options)
octoprint.main()
END
# The first page takes seconds to build, so it is fetched once before any task.
(until curl -fs --noproxy '*' -o /dev/null "http://127.0.0.1:$PORT/api/version"; do sleep 0.3; done
	curl -s --noproxy '*' -o /dev/null "http://127.0.0.1:$PORT/"; rm .seeding) &
exec "$bin/python" serve.py serve --iknowwhatimdoing --basedir "$DIR" --host 127.0.0.1 --port "$PORT"
