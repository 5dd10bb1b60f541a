#!/bin/sh
# helpdesk.sh DIR PORT: django-helpdesk with three queues of tickets; every request is signed in as admin.
# needs: sqlite3
# pip: django-helpdesk==2.6.1 Django==5.2.20 djangorestframework==3.18.3
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
bin=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/helpdesk/venv/bin
cd "$DIR"; export HOME="$DIR"
cat >holds <<'END'
#!/bin/sh
# holds QUERY...: every SQL query gives 1, over the database and, as seed, its state at the start.
for query; do
	[ "$(sqlite3 -readonly -cmd '.timeout 3000' -cmd "attach '${0%/*}/seed.db' as seed" "${0%/*}/helpdesk.db" "$query")" = 1 ] || exit 1
done
END
chmod +x holds
cat >serve.py <<'END'
import os, shutil, sys
import django
from django.conf import settings
from django.core.management import call_command

def signed_in(respond):
    def middleware(request):
        request.user = User.objects.get(username='admin')
        return respond(request)
    return middleware

class NoMigrations(dict):
    """Tables are made straight from the models, which saves most of the start-up time."""
    def __contains__(self, app): return True
    def __missing__(self, app): return None

settings.configure(
    SECRET_KEY='a key for one test run', ALLOWED_HOSTS=['127.0.0.1'], ROOT_URLCONF='__main__', SITE_ID=1, STATIC_URL='/static/',
    MEDIA_ROOT=os.path.abspath('media'), MEDIA_URL='/media/', TIME_ZONE='UTC', LOGIN_URL='/login/', HELPDESK_TEAMS_MODE_ENABLED=False,
    EMAIL_BACKEND='django.core.mail.backends.dummy.EmailBackend', MIGRATION_MODULES=NoMigrations(),
    DATABASES={'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'helpdesk.db'}},
    INSTALLED_APPS=[f'django.contrib.{name}' for name in 'admin auth contenttypes sessions sites messages staticfiles humanize'.split()]
    + ['rest_framework', 'helpdesk'],
    MIDDLEWARE=['django.contrib.sessions.middleware.SessionMiddleware', 'django.middleware.common.CommonMiddleware',
                'django.middleware.csrf.CsrfViewMiddleware', '__main__.signed_in', 'django.contrib.messages.middleware.MessageMiddleware'],
    LOGGING={'version': 1, 'disable_existing_loggers': False, 'handlers': {'stderr': {'class': 'logging.StreamHandler'}},
             'loggers': {'django.request': {'handlers': ['stderr'], 'level': 'ERROR'}}},
    TEMPLATES=[{'BACKEND': 'django.template.backends.django.DjangoTemplates', 'APP_DIRS': True, 'OPTIONS': {'context_processors': [
        'django.template.context_processors.request', 'django.contrib.auth.context_processors.auth',
        'django.contrib.messages.context_processors.messages']}}])
django.setup()
from django.contrib import admin
from django.contrib.auth.models import User
from django.contrib.sites.models import Site
from django.db import transaction
from django.urls import include, path
from helpdesk.models import ChecklistTemplate, FollowUp, PreSetReply, Queue, Ticket

urlpatterns = [path('admin/', admin.site.urls), path('', include('helpdesk.urls'))]
call_command('migrate', run_syncdb=True, verbosity=0)
call_command('loaddata', 'emailtemplate', verbosity=0)
with transaction.atomic():
    Site.objects.update(domain=f'127.0.0.1:{sys.argv[1]}', name='Helpdesk')
    User.objects.create_superuser('admin', 'admin@example.test')
    for name in 'mlopez', 'mlopes', 'tbecker':
        User.objects.create_user(name, f'{name}@example.test', is_staff=True)
    it, facilities, accounts = (Queue.objects.create(title=title, slug=title.lower(), email_address=f'{title.lower()}@example.test',
                                                     allow_public_submission=True, enable_notifications_on_email_events=True)
                                for title in ('IT', 'Facilities', 'Accounts'))
    for number, (queue, title) in enumerate((
            (it, 'VPN drops every hour'), (it, 'VPN client needs updating'), (it, 'Printer prints blank pages'),
            (facilities, 'Server room is too warm'), (facilities, 'Replace the lobby screen'), (facilities, 'Roof leaks above the kitchen'),
            (it, 'Rewire the second floor'), (it, 'Order new switches'), (it, 'Test, please ignore'), (accounts, 'Win a cruise'),
            (accounts, 'Cheap watches'), (it, 'Password reset'), (it, 'Password reset'), (accounts, 'Supplier contract needs review'),
            (accounts, 'Invoice 2291 was paid twice'), (accounts, 'Invoice 2219 is missing'), (it, 'Laptop for the new designer'),
            (facilities, 'Parking barrier sticks'), (facilities, 'Order new chairs'), (it, 'Shared drive is full'),
            (facilities, 'Fire drill in spring'), (it, 'Projector cable is missing'))):
        ticket = Ticket.objects.create(queue=queue, title=title, description='Reported by phone.',
                                       submitter_email=('nora', 'omar', 'wei')[number % 3] + '@example.test')
        FollowUp.objects.create(ticket=ticket, title='Ticket Opened', public=True, comment=ticket.description)
    # With no submitter, an update to these is a plain edit that writes to nobody.
    Ticket.objects.filter(id__in=(1, 2, 3, 20)).update(submitter_email='')
    rollout = Ticket.objects.get(id=2).checklists.create(name='Rollout')
    for position, task in enumerate(('Test on one laptop', 'Test on one desktop', 'Update everyone'), 1):
        rollout.tasks.create(description=task, position=position)
    ChecklistTemplate.objects.create(name='New starter', task_list=['Create account', 'Install software', 'Hand over'])
    ChecklistTemplate.objects.create(name='Leaver', task_list=['Collect badge', 'Close account'])
    PreSetReply.objects.create(name='Need more detail', body='Please tell us when this last happened.')
    PreSetReply.objects.create(name='Engineer booked', body='An engineer will visit this week.')
shutil.copy('helpdesk.db', 'seed.db')
call_command('runserver', f'127.0.0.1:{sys.argv[1]}', use_reloader=False, insecure_serving=True, skip_checks=True)
END
exec "$bin/python" -W ignore serve.py "$PORT"
