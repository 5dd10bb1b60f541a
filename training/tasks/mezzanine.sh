#!/bin/sh
# mezzanine.sh DIR PORT: Mezzanine as a plant shop's site; every request is signed in as admin.
# pip: Mezzanine==6.1.1 Django==4.2.20 setuptools==75.8.0 filebrowser-safe==1.1.1 grappelli-safe==1.1.1 django-contrib-comments==2.2.0
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
bin=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/mezzanine/venv/bin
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
            auth.login(request, auth.get_user_model().objects.get(username='admin'), 'mezzanine.core.auth_backends.MezzanineBackend')
        return respond(request)
    return signed_in
END
mezzanine-project shop "$DIR"
rm shop/local_settings.py
cat >conf.py <<'END'
from shop.settings import *
SECRET_KEY = 'a key for one test run'
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': os.environ['HOME'] + '/site.db', 'OPTIONS': {'timeout': 20}}}
EMAIL_BACKEND = 'django.core.mail.backends.locmem.EmailBackend'
MIDDLEWARE = list(MIDDLEWARE)
MIDDLEWARE.insert(MIDDLEWARE.index('django.contrib.auth.middleware.AuthenticationMiddleware') + 1, 'signin.middleware')
NEVERCACHE_KEY = SECRET_KEY
END
mkdir -p media/uploads
cat >serve.py <<'END'
import os, sys
import django
from django.core.management import call_command

django.setup()
from django.db import connection
connection.cursor().execute('pragma synchronous=off')
call_command('migrate', verbosity=0, skip_checks=True)
from django.contrib.auth.models import Group, User
from django.contrib.redirects.models import Redirect
from django.contrib.sites.models import Site
from mezzanine.blog.models import BlogCategory, BlogPost
from mezzanine.forms import fields
from mezzanine.forms.models import Form
from mezzanine.generic.models import ThreadedComment
from mezzanine.pages.models import RichTextPage

Site.objects.update_or_create(id=1, defaults=dict(domain='127.0.0.1:' + sys.argv[1], name='Plant shop'))
admin = User.objects.create_superuser('admin', 'admin@example.test', None)
for name in ('tbecker', 'tbeck', 'mlopez'):
    User.objects.create_user(name, f'{name}@example.test')
Group.objects.create(name='Editors')
for title in ('Flowers', 'Vegetables', 'Tools'):
    BlogCategory.objects.create(title=title)
for title in ('Winter opening hours', 'Summer opening hours', 'Repotting basics', 'Tomatoes on a balcony', 'Delivery delays', 'Test entry',
              'Autumn bulbs', 'Monthly news', 'Monthly news', 'Pruning roses', 'Compost at home', 'Seed swap'):
    BlogPost.objects.create(title=title, user=admin, content=f'<p>Notes on {title.lower()}.</p>', status=1 if title == 'Autumn bulbs' else 2)
page = {}
for title, parent in (('About', None), ('Our team', None), ('Trade prices', None), ('Summer sale 2019', None), ('Returns', None),
                      ('History', 'About'), ('Suppliers', 'About'), ('Blog', None)):
    page[title] = RichTextPage.objects.create(title=title, parent=page.get(parent), content=f'<p>Details of {title.lower()}.</p>')
for title in ('Contact', 'Workshop booking'):
    form = Form.objects.create(title=title, content='<p>Write to us.</p>', response='<p>Thank you.</p>', send_email=False)
    for label, kind in (('Name', fields.TEXT), ('Email', fields.EMAIL), ('Message', fields.TEXTAREA)):
        form.fields.create(label=label, field_type=kind)
for name, text in (('Nora', 'Which month is best?'), ('Omar', 'Mine flowered twice.')):
    ThreadedComment.objects.create(content_object=BlogPost.objects.get(title='Pruning roses'), site_id=1, user_name=name,
                                   user_email=f'{name.lower()}@example.test', comment=text)
for old in ('/offers/', '/offers-old/'):
    Redirect.objects.create(site_id=1, old_path=old, new_path='/about/')
call_command('runserver', '127.0.0.1:' + sys.argv[1], use_reloader=False, insecure_serving=True, skip_checks=True)
END
DJANGO_SETTINGS_MODULE=conf exec python -W ignore serve.py "$PORT"
