#!/bin/sh
# flaskbb.sh DIR PORT: a FlaskBB forum with a few topics and members; every request is signed in as admin.
# pip: --ignore-requires-python flaskbb==2.2.0 flaskbb-plugin-conversations==2.0.2 flaskbb-plugin-portal==2.0.0
# pip: flask==3.1.3 werkzeug==3.1.9 sqlalchemy==2.0.59 wtforms==3.2.2 pillow==12.3.0 deprecated==1.2.18
# pip: flask-allows2==1.2.0 flask-babelplus==2.4.1
# conda: python=3.14 pillow=12
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
app=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/flaskbb
cd "$DIR"; export HOME="$DIR"
cat >holds <<'END'
#!/usr/bin/env python3
"""holds QUERY...: every SQL query gives 1. Settings are stored pickled, so queries may call unpickle."""
import pathlib, pickle, sqlite3, sys
db = sqlite3.connect(f"file:{pathlib.Path(__file__).with_name('db.sqlite3')}?mode=ro", uri=True)
db.create_function('unpickle', 1, pickle.loads)
sys.exit(not all(db.execute(query).fetchall() == [(1,)] for query in sys.argv[1:]))
END
chmod +x holds
cat >flaskbb.cfg <<END
SQLALCHEMY_DATABASE_URI = 'sqlite:///$DIR/db.sqlite3'
WHOOSHEE_DIR = '$DIR/index'
USE_DEFAULT_LOGGING = RATELIMIT_ENABLED = False
MAIL_SUPPRESS_SEND = True
CELERY_CONFIG = {'broker_url': 'memory://', 'result_backend': 'cache+memory://', 'task_always_eager': True}
END
cat >serve.py <<'END'
import os, sys

# FlaskBB needs Python 3.14, which conda brings along with Pillow; the rest of what pip installed runs on any version.
sys.path.append(sys.argv[2])
import email_validator
email_validator.TEST_ENVIRONMENT = True  # Accepts addresses under .test, and looks up no names.
from flask import session
from flaskbb import create_app
from flaskbb.extensions import db
from flaskbb.forum.models import Category, Forum, Post, Report, Topic
from flaskbb.user.models import Group, User
from flaskbb.utils import populate

app = create_app(os.path.abspath('flaskbb.cfg'), os.getcwd())
with app.test_request_context():
    db.create_all()
    populate.create_default_groups()
    populate.create_default_settings()
    user = {name: populate.create_user(name, 'test-only', f'{name}@example.test', 'admin' if name == 'admin' else 'member')
            for name in 'admin mlopez mlopes dferro tbeck tbecker pnovak pnovotny'.split()}
    for name in 'Volunteers', 'Key holders':
        Group(name=name, description='People who help out.').save()
    forum = {}
    for position, (title, names) in enumerate((('Community', ('Announcements', 'Chat', 'Events')),
                                               ('Projects', ('Electronics', 'Woodwork', 'Woodwork archive'))), 1):
        category = Category(title=title, description='', position=position).save()
        for position, name in enumerate(names, 1):
            forum[name] = Forum(title=name, description=f'All about {name.lower()}.', category_id=category.id, position=position).save()
    topics = []
    for place, author, title, text in (
            ('Announcements', 'admin', 'Workshop safety rules', 'Wear goggles.'),
            ('Announcements', 'admin', 'Workshop cleaning rota', 'Sweep up on Fridays.'),
            ('Announcements', 'dferro', 'Opening hours', 'We open at nine.'),
            ('Announcements', 'mlopez', 'Opening hours', 'We close at six.'),
            ('Chat', 'tbeck', 'Tabs or spaces', 'Discuss.'),
            ('Chat', 'pnovotny', 'Cheap watches here', 'Best prices in town.'),
            ('Chat', 'mlopes', 'Oak bench finish', 'Oil or wax?'),
            ('Events', 'mlopez', 'Spring swap meet', 'Bring your spare parts.'),
            ('Events', 'mlopez', 'Autumn swap meet', 'Bring a coat.'),
            ('Electronics', 'pnovak', 'Which soldering iron', 'Mine broke.'),
            ('Electronics', 'admin', 'Oscilloscope on loan', 'Ask at the desk.'),
            ('Woodwork', 'dferro', 'Sharpening chisels', 'Which stone do you use?'),
            ('Woodwork', 'tbecker', 'Lathe belt slips', 'It squeals under load.'),
            ('Woodwork archive', 'tbecker', 'Lathe manual', 'It is in the top drawer.')):
        topics.append(Topic(title=title).save(user=user[author], forum=forum[place], post=Post(content=text)))
    Post(content='Only a fool would ask.').save(user=user['pnovotny'], topic=topics[4])
    Report(reason='This is advertising.').save(post=topics[5].first_post, user=user['dferro'])
    Report(reason='Rude to other members.').save(post=topics[4].last_post, user=user['tbeck'])

def sign_in():
    session.setdefault('_user_id', '1')
    session['_fresh'] = True

app.login_manager.session_protection = None
app.before_request_funcs[None].insert(0, sign_in)
app.run('127.0.0.1', int(sys.argv[1]), threaded=True)
END
exec "$app/conda/bin/python" -W ignore serve.py "$PORT" "$app"/venv/lib/python3*/site-packages
