#!/bin/sh
# pretalx.sh DIR PORT: pretalx with one conference; every request is signed in as its organiser.
# needs: sqlite3
# pip: pretalx==2025.2.2 Django==5.2.20
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
bin=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/pretalx/venv/bin
cd "$DIR"; export HOME="$DIR" DJANGO_SETTINGS_MODULE=conference
export PRETALX_CONFIG_FILE=/dev/null PRETALX_DATA_DIR="$DIR" PRETALX_FILESYSTEM_STATIC="$DIR/static" \
	PRETALX_SITE_URL="http://127.0.0.1:$PORT" PRETALX_NO_INITIAL_LOG=1 PRETALX_DEBUG=False
# The package has only the sources of its Vite bundle. No task needs it, but one page fails without a manifest.
mkdir static; : >static/empty.js
echo '{"src/main.js": {"file": "empty.js"}}' >static/pretalx-manifest.json
cat >holds <<'END'
#!/bin/sh
# holds QUERY...: every SQL query gives 1.
for query; do [ "$(sqlite3 -readonly -cmd '.timeout 3000' "${0%/*}/db.sqlite3" "$query")" = 1 ] || exit 1; done
END
chmod +x holds
cat >conference.py <<'END'
from pretalx.settings import *

def as_organiser(get_response):
    from django.contrib.auth import get_user_model
    def middleware(request):
        request.user = get_user_model().objects.get(pk=1)
        return get_response(request)
    return middleware

MIDDLEWARE.insert(MIDDLEWARE.index('django.contrib.auth.middleware.AuthenticationMiddleware') + 1, 'conference.as_organiser')
DATABASES['default']['OPTIONS'] = {'init_command': 'pragma synchronous=off', 'transaction_mode': 'IMMEDIATE'}
EMAIL_BACKEND, CSRF_COOKIE_SECURE = 'django.core.mail.backends.dummy.EmailBackend', False
# Tables made straight from the models, and static files served where they lie, save most of the start-up time.
MIGRATION_MODULES = dict.fromkeys(app.rpartition('.')[2] for app in INSTALLED_APPS)
STORAGES['staticfiles'] = {'BACKEND': 'django.contrib.staticfiles.storage.StaticFilesStorage'}
WHITENOISE_USE_FINDERS = True
END
cat >serve.py <<'END'
import sys
from datetime import date, timedelta
from django.core.wsgi import get_wsgi_application
application = get_wsgi_application()
from django.apps import apps
from django.core.management import call_command
from django.core.management.commands import migrate
from django.core.servers import basehttp
from django_scopes import scopes_disabled
from pretalx.common.models.settings import GlobalSettings

def make(model, /, **fields): return apps.get_model(model).objects.create(**fields)

call_command(migrate.Command(), run_syncdb=True, verbosity=0)
settings = GlobalSettings().settings
settings.update_check_enabled, settings.update_check_ack = False, True
with scopes_disabled():
    admin = make('person.User', name='Ada Marsh', email='ada@example.test')
    organiser = make('event.Organiser', name='Harbour Tech Society', slug='society')
    start = date.today() + timedelta(1)  # Some controls appear only in the days around the event.
    event = make('event.Event', organiser=organiser, name='HarbourConf', slug='harbour', email='team@example.test', is_public=True,
                 date_from=start, date_to=start + timedelta(1), timezone='UTC', locale='en', locale_array='en')
    make('event.Team', organiser=organiser, name='Organisers', all_events=True, can_create_events=True, can_change_teams=True, is_reviewer=True,
         can_change_organiser_settings=True, can_change_event_settings=True, can_change_submissions=True).members.add(admin)
    for name in ('Volunteers', 'Programme committee'): make('event.Team', organiser=organiser, name=name, all_events=True, is_reviewer=True)
    event.feature_flags['use_tracks'] = True
    event.cfp.fields['track']['visibility'] = 'optional'
    event.cfp.save()
    event.save()
    tracks = {name: make('submission.Track', event=event, name=name, color=colour, position=n) for n, (name, colour) in
              enumerate([('Data', '#2266aa'), ('Security', '#aa3322'), ('Community', '#22884a'), ('Tooling', '#775599')])}
    make('submission.SubmissionType', event=event, name='Workshop', default_duration=120)
    for n, (name, seats) in enumerate([('Main Hall', 400), ('Studio A', 60), ('Studio B', 45)]):
        make('schedule.Room', event=event, name=name, capacity=seats, position=n)
    for tag in ('beginner', 'keynote', 'leftover', 'sponsored'): make('submission.Tag', event=event, tag=tag, color='#336699')
    questions = [make('submission.Question', event=event, question=question, variant='string', target='speaker', position=n)
                 for n, question in enumerate(['T-shirt size', 'Dietary needs'])]
    for n, (title, track, state, name) in enumerate([
            ('Taming Legacy Databases', 'Data', 'confirmed', 'Ines Duarte'), ('Taming Legacy Builds', 'Tooling', 'submitted', 'Kofi Mensah'),
            ('Threat Modelling for Small Teams', 'Community', 'accepted', 'Nora Lindqvist'), ('Packaging Without Tears', 'Tooling', 'submitted', 'Wei Chen'),
            ('Weather Data at Scale', 'Data', 'submitted', 'Omar Haddad'), ('Running a Repair Cafe', 'Community', 'submitted', 'Omar Haddad'),
            ('Passkeys in Practice', 'Security', 'submitted', 'Nora Lindgren'), ('Mentoring by Mail', 'Community', 'submitted', 'Tom Becker'),
            ('Profiling Slow Queries', 'Data', 'submitted', 'Maria Lopez'), ('Fuzzing for Beginners', 'Security', 'submitted', 'Petr Novak'),
            ('Maps on a Budget', 'Data', 'accepted', 'Dana Ferro')], 1):
        speaker = make('person.User', name=name, email=f'{name.split()[0].lower()}{n}@example.test', code=f'SPK{n:03}')
        make('person.SpeakerProfile', event=event, user=speaker, biography='Writes software.')
        # Answered, so that profiles still save after a task makes the question compulsory.
        make('submission.Answer', question=questions[0], person=speaker, answer='M')
        talk = make('submission.Submission', event=event, title=title, code=f'TLK{n:03}', track=tracks[track], state=state, content_locale='en',
                    submission_type=event.cfp.default_type, abstract='What worked and what did not.')
        talk.speakers.add(speaker)
        talk.update_talk_slots()
        if n <= 3:
            subject = ('Your hotel booking', 'Your travel refund', 'Slides deadline')[n - 1]
            make('mail.QueuedMail', event=event, subject=subject, text='Details follow next week.', locale='en').to_users.add(speaker)

basehttp.WSGIRequestHandler.disable_nagle_algorithm = True
basehttp.WSGIServer.request_queue_size = 128
basehttp.run('127.0.0.1', int(sys.argv[1]), application, threading=True)
END
exec "$bin/python" -W ignore serve.py "$PORT"
