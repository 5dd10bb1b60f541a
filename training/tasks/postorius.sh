#!/bin/sh
# postorius.sh DIR PORT: Postorius on Mailman 3 with a few lists; every request is signed in as admin.
# needs: sqlite3
# pip: postorius==1.3.13 mailman==3.3.10 django-mailman3==1.3.15 mailmanclient==3.3.5 Django==5.0.14 django-allauth==65.24.0 SQLAlchemy==2.0.36 falcon==4.4.0
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
bin=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/postorius/venv/bin
cd "$DIR"; export HOME="$DIR" no_proxy=127.0.0.1
cat >holds <<'END'
#!/bin/sh
# holds QUERY...: every SQL query gives 1, over Mailman's database and, as web, that of Postorius.
for query; do
	[ "$(sqlite3 -readonly -cmd '.timeout 3000' -cmd "attach '${0%/*}/web.db' as web" "${0%/*}/var/data/mailman.db" "$query")" = 1 ] || exit 1
done
END
chmod +x holds
REST_PORT=$("$bin/python" -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
export REST_PORT
cat >mailman.cfg <<END
[mailman]
layout: here
site_owner: admin@example.test
[mta]
incoming: mailman.mta.null.NullMTA
[webservice]
hostname: 127.0.0.1
port: $REST_PORT
END
cat >core.py <<'END'
"""Mailman's REST API alone: no queue runner starts, so mail stays in DIR."""
import email, os, pathlib
from wsgiref.simple_server import WSGIRequestHandler, make_server
from mailman.core.initialize import initialize
initialize('mailman.cfg')
from mailman.app.lifecycle import create_list
from mailman.app.moderator import hold_message
from mailman.config import config
from mailman.email.message import Message
from mailman.interfaces.bans import IBanManager
from mailman.interfaces.domain import IDomainManager
from mailman.interfaces.mailinglist import SubscriptionPolicy
from mailman.interfaces.member import MemberRole
from mailman.interfaces.subscriptions import ISubscriptionManager
from mailman.interfaces.usermanager import IUserManager
from mailman.rest.wsgiapp import make_application
from mailman.utilities.datetime import now
from zope.component import getUtility

for host, about in ('example.test', 'Clubs'), ('town.test', 'Town hall'), ('old.test', 'Retired'):
    getUtility(IDomainManager).add(host, about)
people = {}
for line in ('admin Ada Admin', 'nora Nora Lindqvist', 'norah Norah Lindgren', 'omar Omar Haddad', 'kofi Kofi Mensah',
             'koji Koji Mori', 'ines Ines Duarte', 'wei Wei Chen', 'wen Wen Cheng', 'tom Tom Becker'):
    local, name = line.split(' ', 1)
    user = getUtility(IUserManager).create_user(f'{local}@example.test', name)
    people[local] = address = user.addresses[0]
    address.verified_on = now()
    user.preferred_address = address
lists = {}
for name, about in (('announce@example.test', 'News for everyone'), ('books@example.test', 'Reading circle'),
                    ('chess@example.test', 'Tuesday games'), ('choir@example.test', 'Rehearsals and concerts'),
                    ('choir-board@example.test', 'Committee business'), ('garden@example.test', 'Allotments'),
                    ('picnic-2019@example.test', 'Summer outing'), ('volunteers@example.test', 'Helping out'),
                    ('volunteers@town.test', 'Helping out')):
    lists[name.removesuffix('@example.test')] = mlist = create_list(name)
    mlist.description, mlist.send_welcome_message = about, False
    mlist.subscribe(people['admin'], MemberRole.owner)
    for local in 'nora', 'norah', 'omar', 'kofi', 'koji':
        mlist.subscribe(people[local])
lists['announce'].subscribe(people['admin'])
lists['books'].subscription_policy = SubscriptionPolicy.moderate
for local in 'wen', 'wei', 'tom':
    ISubscriptionManager(lists['books']).register(people[local], pre_verified=True, pre_confirmed=True)
for address in 'ads@spam.example.test', 'lena@example.test', 'leon@example.test':
    IBanManager(lists['chess']).ban(address)
for number, (sender, subject) in enumerate((('pia@example.test', 'Seed swap on Saturday'), ('deals@spam.example.test', 'Cheap watches'),
                                            ('raj@example.test', 'Spare watering cans'))):
    text = f'From: {sender}\nTo: garden@example.test\nSubject: {subject}\nMessage-ID: <{number}@example.test>\n\nHello all.\n'
    hold_message(lists['garden'], email.message_from_string(text, Message), {}, 'The message is not from a list member')
config.db.commit()

WSGIRequestHandler.log_message = lambda *_: None
server = make_server('127.0.0.1', int(os.environ['REST_PORT']), make_application())
pathlib.Path('core-ready').touch()
server.serve_forever()
END
cat >web.py <<'END'
import os, sys, time
import django
from django.conf import settings
from django.core.management import call_command

def signed_in(respond):
    def middleware(request):
        request.user = User.objects.get(username='admin')
        return respond(request)
    return middleware

settings.configure(
    SECRET_KEY='a key for one test run', ALLOWED_HOSTS=['127.0.0.1'], ROOT_URLCONF='__main__', SITE_ID=1, STATIC_URL='/static/',
    TIME_ZONE='UTC', LOGIN_URL='account_login', LOGOUT_URL='account_logout', EMAIL_BACKEND='django.core.mail.backends.dummy.EmailBackend',
    DATABASES={'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'web.db'}},
    MAILMAN_REST_API_URL=f"http://127.0.0.1:{os.environ['REST_PORT']}", MAILMAN_REST_API_USER='restadmin', MAILMAN_REST_API_PASS='restpass',
    POSTORIUS_TEMPLATE_BASE_URL=f'http://127.0.0.1:{sys.argv[1]}',
    HYPERKITTY_ENABLE_GRAVATAR=False,  # Portraits would come from an outside host.
    INSTALLED_APPS=[f'django.contrib.{name}' for name in 'admin auth contenttypes sessions sites messages staticfiles humanize'.split()]
    + ['postorius', 'django_mailman3', 'allauth', 'allauth.account', 'allauth.socialaccount'],
    MIDDLEWARE=['django.contrib.sessions.middleware.SessionMiddleware', 'django.middleware.common.CommonMiddleware',
                'django.middleware.csrf.CsrfViewMiddleware', '__main__.signed_in', 'django.contrib.messages.middleware.MessageMiddleware',
                'allauth.account.middleware.AccountMiddleware', 'postorius.middleware.PostoriusMiddleware'],
    MESSAGE_TAGS={40: 'danger'},
    LOGGING={'version': 1, 'disable_existing_loggers': False, 'handlers': {'stderr': {'class': 'logging.StreamHandler'}},
             'loggers': {'django.request': {'handlers': ['stderr'], 'level': 'ERROR'}}},
    TEMPLATES=[{'BACKEND': 'django.template.backends.django.DjangoTemplates', 'APP_DIRS': True, 'OPTIONS': {'context_processors': [
        'django.template.context_processors.request', 'django.template.context_processors.i18n', 'django.contrib.auth.context_processors.auth',
        'django.contrib.messages.context_processors.messages', 'django_mailman3.context_processors.common',
        'postorius.context_processors.postorius']}}])
django.setup()
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth.models import User
from django.contrib.sites.models import Site
from django.urls import include, path
from django.views.generic import RedirectView

urlpatterns = [path('', RedirectView.as_view(url='/postorius/lists/')), path('postorius/', include('postorius.urls')),
               path('', include('django_mailman3.urls')), path('accounts/', include('allauth.urls')), path('admin/', admin.site.urls)]
call_command('migrate', verbosity=0)
for _ in range(500):
    if os.path.exists('core-ready'):
        break
    time.sleep(0.1)
else:
    sys.exit('Mailman did not start')
Site.objects.update(domain='example.test', name='Clubs')
user = User.objects.create_superuser('admin', 'admin@example.test')
EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
call_command('runserver', f'127.0.0.1:{sys.argv[1]}', use_reloader=False, insecure_serving=True, skip_checks=True)
END
"$bin/python" -W ignore core.py & core=$!
"$bin/python" -W ignore web.py "$PORT" & web=$!
trap 'kill $core $web 2>/dev/null || :' EXIT
trap 'exit 143' HUP INT TERM
wait $web
