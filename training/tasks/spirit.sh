#!/bin/sh
# spirit.sh DIR PORT: Spirit as a cycling club's forum; every request is signed in as admin.
# pip: django-spirit==0.14.3 Django==5.2.20 django-haystack==3.4.0
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
bin=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/spirit/venv/bin
cd "$DIR"; export HOME="$DIR" PATH="$bin:$PATH"
cat >holds <<'END'
#!/usr/bin/env python3
"""holds QUERY...: each query's first value is true."""
import pathlib, sqlite3, sys

db = sqlite3.connect(pathlib.Path(__file__).with_name('site.db'), timeout=10)
sys.exit(not all((db.execute(query).fetchone() or [0])[0] for query in sys.argv[1:]))
END
chmod +x holds
cat >signin.py <<'END'
from django.contrib import auth

def middleware(respond):
    def signed_in(request):
        if not request.user.is_authenticated:
            auth.login(request, auth.get_user_model().objects.get(username='admin'), 'spirit.user.auth.backends.UsernameAuthBackend')
        return respond(request)
    return signed_in
END
django-admin startproject --template "$(echo "$bin"/../lib/*/site-packages/spirit/extra/project_template)" club "$DIR"
cat >conf.py <<'END'
from club.settings.base import *
SECRET_KEY = 'a key for one test run'
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': os.environ['HOME'] + '/site.db', 'OPTIONS': {'timeout': 20}}}
EMAIL_BACKEND = 'django.core.mail.backends.locmem.EmailBackend'
MIDDLEWARE = list(MIDDLEWARE)
MIDDLEWARE.insert(MIDDLEWARE.index('django.contrib.auth.middleware.AuthenticationMiddleware') + 1, 'signin.middleware')
ALLOWED_HOSTS = ['127.0.0.1']
ST_SITE_URL = 'http://127.0.0.1/'
# Tasks follow each other faster than a person posts.
ST_RATELIMIT_ENABLE = False
END
cat >serve.py <<'END'
import sys
import django
from django.core.management import call_command

django.setup()
from django.db import connection
connection.cursor().execute('pragma synchronous=off')
call_command('migrate', verbosity=0, skip_checks=True)
call_command('createcachetable')
from django.contrib.auth.models import User
from spirit.category.models import Category
from spirit.comment.flag.models import CommentFlag, Flag
from spirit.comment.models import Comment
from spirit.topic.models import Topic

user = {'admin': User.objects.create_superuser('admin', 'admin@example.test', None)}
for name in ('priya', 'pria', 'omar', 'nora', 'kofi'):
    user[name] = User.objects.create_user(name, f'{name}@example.test')
category = {title: Category.objects.create(title=title) for title in ('General', 'Workshop', 'Touring', 'Marketplace', 'Events')}
for title, place, *comments in (
    ('Chian keeps slipping', 'Workshop', 'admin: It skips on every climb.'),
    ('Helmet debate', 'General', 'omar: Should they be required?'),
    ('Selling a cargo bike', 'General', 'nora: Three years old.'),
    ('Fewer punctures with tubeless tyres', 'Workshop', 'kofi: Sealant stopped my punctures.'),
    ('Patching punctures by the road', 'Workshop', 'omar: Carry glue for punctures.'),
    ('Sunday group ride', 'Events', 'priya: We leave at nine.'),
    ('Best winter gloves', 'General', 'nora: My fingers freeze.'),
    ('Cheap watches here', 'General', 'pria: Lowest prices.'),
    ('Favourite cafes', 'Touring', 'omar: The mill has good cake.', 'pria: Buy followers now', 'nora: Try the lock house.'),
    ('Lost and found', 'General', 'kofi: A red pump.'),
    ('Lost and found', 'Events', 'nora: A blue bottle.'),
    ('Saddle advice', 'General', 'priya: Leather or foam?'),
    ('Club rules', 'General', 'omar: Be kind.'),
    ('Packing list', 'Touring', 'admin: Tent and stove.', 'kofi: Add a spare spoke.'),
    ('Alpine passes', 'Touring', 'nora: Which one first?', 'omar: Start with the Albula.', 'kofi: Avoid August.'),
    ('Brake squeal', 'Workshop', 'priya: Only when wet.'),
):
    comments = [comment.split(': ') for comment in comments]
    topic = Topic.objects.create(title=title, category=category[place], user=user[comments[0][0]], comment_count=len(comments))
    for name, text in comments:
        Comment.objects.create(topic=topic, user=user[name], comment=text, comment_html=f'<p>{text}</p>')
reported = Comment.objects.get(comment='Only when wet.')
CommentFlag.objects.create(comment=reported)
Flag.objects.create(comment=reported, user=user['omar'], reason=0, body='Sent by mistake')
call_command('rebuild_index', interactive=False, verbosity=0)
call_command('runserver', '127.0.0.1:' + sys.argv[1], use_reloader=False, insecure_serving=True, skip_checks=True)
END
DJANGO_SETTINGS_MODULE=conf exec python -W ignore serve.py "$PORT"
