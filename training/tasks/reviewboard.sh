#!/bin/sh
# reviewboard.sh DIR PORT: Review Board with a few review requests; every request is signed in as admin.
# pip: ReviewBoard==8.1
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
python=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/reviewboard/venv/bin/python
cd "$DIR"; export HOME="$DIR" PYTHONPATH="$DIR/conf" DJANGO_SETTINGS_MODULE=reviewboard.settings
mkdir -p conf data logs htdocs/media/uploaded/images htdocs/media/ext htdocs/static/ext
cat >holds <<'END'
#!/usr/bin/env python3
"""holds QUERY...: every SQL query gives 1."""
import pathlib, sqlite3, sys
db = sqlite3.connect(f"file:{pathlib.Path(__file__).with_name('db.sqlite3')}?mode=ro", uri=True)
sys.exit(not all(db.execute(query).fetchall() == [(1,)] for query in sys.argv[1:]))
END
chmod +x holds
cat >conf/settings_local.py <<END
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': '$DIR/db.sqlite3', 'OPTIONS': {'timeout': 20}}}
CACHES = {'default': {'BACKEND': 'django.core.cache.backends.locmem.LocMemCache'}}
SECRET_KEY = 'a key for one test run, and long enough to pass for a real one'
SITE_ID, SITE_ROOT, DEBUG = 1, '/', False
RB_EXTRA_MIDDLEWARE_CLASSES = ['signed_in.as_admin']
END
cat >conf/signed_in.py <<'END'
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.utils import timezone

def as_admin(respond):
    def handle(request):
        if not request.user.is_authenticated:
            login(request, User.objects.get(username='admin'), 'reviewboard.accounts.backends.StandardAuthBackend')
        timezone.activate(request.user.get_profile().timezone)
        return respond(request)
    return handle
END
cat >serve.py <<'END'
import pathlib, sys, threading
import django, djblets, reviewboard
from django.db.backends.signals import connection_created

connection_created.connect(lambda connection, **_: connection.cursor().execute('pragma synchronous=off'), weak=False)
django.setup()
from django.core.management import call_command
call_command('evolve', execute=True, interactive=False, verbosity=0)

from reviewboard.admin.management.sites import init_siteconfig
init_siteconfig()
from django.contrib.sites.models import Site
from djblets.siteconfig.models import SiteConfiguration
Site.objects.update(domain=f'127.0.0.1:{sys.argv[1]}')
Site.objects.clear_cache()
config = SiteConfiguration.objects.get_current()
config.settings.update(send_support_usage_stats=False, avatars_enabled=False, mail_send_review_mail=False,
                       site_admin_name='Ada Marsh', site_admin_email='admin@example.test')
config.save()
for package in reviewboard, djblets:
    for folder in pathlib.Path(package.__path__[0], 'htdocs/static').iterdir():
        link = pathlib.Path('htdocs/static', folder.name)
        if not link.exists():
            link.symlink_to(folder)
reviewboard.initialize()

from django.contrib.auth.models import User
from reviewboard.reviews.models import Group, Review, ReviewRequest, ReviewRequestDraft
user = {}
for line in ('admin Ada Marsh', 'mlopez Maria Lopez', 'mlopes Mario Lopes', 'dferro Dana Ferro', 'tbeck Tim Beck', 'tbecker Tom Becker'):
    name, first, last = line.split()
    user[name] = User.objects.create_user(name, f'{name}@example.test', first_name=first, last_name=last,
                                          is_staff=name == 'admin', is_superuser=name == 'admin')
    user[name].get_profile()
group = {name: Group.objects.create(name=name, display_name=label) for name, label in (
    ('backend', 'Backend Team'), ('frontend', 'Frontend Team'), ('security', 'Security Team'), ('docs', 'Documentation'),
    ('release', 'Release Managers'), ('release-tools', 'Release Tooling'))}
group['backend'].users.add(user['dferro'], user['mlopez'])
for owner, summary, state in (
        ('admin', 'Cache currency rates', 'open'), ('admin', 'Cache country names', 'open'),
        ('admin', 'Add dark theme', 'draft'), ('admin', 'Add CSV export', 'draft'),
        ('admin', 'Retry failed uploads', 'discarded'), ('admin', 'Call the tax service', 'issues'),
        ('admin', 'Test request, please ignore', 'open'), ('admin', 'Update translations', 'open'),
        ('admin', 'Update translations', 'open'), ('admin', 'WIP search', 'draft'),
        ('admin', 'Rotate signing keys', 'draft'), ('mlopez', 'Speed up invoice rendering', 'open'),
        ('mlopes', 'Speed up invoice mailing', 'open'), ('dferro', 'Tidy the build scripts', 'open'),
        ('dferro', 'Validate postal codes', 'open')):
    request = ReviewRequest.objects.create(user[owner], None)
    draft = ReviewRequestDraft.create(request)
    draft.summary, draft.description = summary, 'As agreed at the planning meeting.'
    draft.save()
    draft.target_groups.add(group['backend'])
    if owner != 'admin':
        draft.target_people.add(user['admin'])
    if state != 'draft':
        request.publish(user[owner])
    if state == 'discarded':
        request.close(ReviewRequest.DISCARDED, user[owner])
    if state == 'issues':
        review = Review.objects.create(review_request=request, user=user['mlopez'], body_top='Two things to look at.')
        for text in 'The log line shows the customer number.', 'This call has no timeout.':
            review.general_comments.create(text=text, issue_opened=True, issue_status='O')
        review.publish()

from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from django.views.static import serve
from django.contrib.staticfiles.handlers import StaticFilesHandler

class Static(StaticFilesHandler):
    def serve(self, request):
        return serve(request, self.file_path(request.path), 'htdocs/static')

site, turn = get_wsgi_application(), threading.Lock()

def one_at_a_time(environ, start):
    # SQLite refuses a second writer instead of waiting for the first.
    with turn:
        return site(environ, start)

run('127.0.0.1', int(sys.argv[1]), Static(one_at_a_time), threading=True)
END
exec "$python" -W ignore serve.py "$PORT"
