#!/bin/sh
# djangowiki.sh DIR PORT: django-wiki with its plugins and a small office wiki; every request is signed in as admin.
# needs: sqlite3
# pip: wiki==0.13.0 Django==5.2.20
. "$(dirname "$0")/../apps/common"
cat >holds <<'END'
#!/bin/sh
# holds QUERY...: every SQL query gives 1. The views page and file show each article and attachment as it is now.
for query; do [ "$(sqlite3 -readonly -cmd '.timeout 3000' "${0%/*}/db.sqlite3" "$query")" = 1 ] || exit 1; done
END
chmod +x holds
cat >settings.py <<'END'
import os
DIR = os.environ['DIR']
SECRET_KEY, DEBUG, SITE_ID, USE_TZ, TIME_ZONE, ROOT_URLCONF = 'a key for one test run', True, 1, True, 'UTC', 'office'
INSTALLED_APPS = [f'django.contrib.{name}' for name in 'auth contenttypes sessions messages staticfiles sites humanize admin'.split()]
INSTALLED_APPS += ['django_nyt', 'mptt', 'sekizai', 'sorl.thumbnail', 'wiki']
INSTALLED_APPS += [f'wiki.plugins.{name}' for name in 'attachments editsection globalhistory help images links macros notifications'.split()]
MIDDLEWARE = ['django.contrib.sessions.middleware.SessionMiddleware', 'django.middleware.common.CommonMiddleware',
              'django.middleware.csrf.CsrfViewMiddleware', 'django.contrib.auth.middleware.AuthenticationMiddleware',
              'office.as_admin', 'django.contrib.messages.middleware.MessageMiddleware']
TEMPLATES = [{'BACKEND': 'django.template.backends.django.DjangoTemplates', 'APP_DIRS': True, 'OPTIONS': {'context_processors': [
    'django.contrib.auth.context_processors.auth', 'django.contrib.messages.context_processors.messages', 'sekizai.context_processors.sekizai',
    *(f'django.template.context_processors.{name}' for name in 'i18n media request static tz'.split())]}}]
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': f'{DIR}/db.sqlite3', 'OPTIONS': {'init_command': 'pragma synchronous=off'}}}
STATIC_URL, MEDIA_URL, MEDIA_ROOT = '/static/', '/media/', f'{DIR}/media'
EMAIL_BACKEND = 'django.core.mail.backends.dummy.EmailBackend'
# One account makes every task's edits within a minute, which the default limits take for spam.
WIKI_REVISIONS_PER_HOUR = WIKI_REVISIONS_PER_MINUTES = 1000
END
cat >office.py <<'END'
from django.conf import settings
from django.conf.urls.static import static
from django.contrib.auth.models import User
from django.urls import include, path

urlpatterns = [*static(settings.MEDIA_URL, document_root=settings.MEDIA_ROOT), path('notifications/', include('django_nyt.urls')), path('', include('wiki.urls'))]

def as_admin(respond):
    def sign_in(request):
        request.user = User.objects.get(pk=1)
        return respond(request)
    return sign_in
END
cat >serve.py <<'END'
import os, django
django.setup()
from django.contrib.auth.models import Group, User
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.db import connection
from wiki.models import ArticleRevision, URLPath
from wiki.plugins.attachments.models import Attachment, AttachmentRevision

call_command('migrate', verbosity=0)
admin = User.objects.create_superuser('admin', 'admin@example.test')
author, *_ = [User.objects.create_user(name, f'{name}@example.test') for name in ('mlopez', 'tbecker', 'tbeck')]
for name in ('Editors', 'Facilities team', 'Finance', 'Finance interns'):
    Group.objects.create(name=name)
pages = {'': URLPath.create_root(title='Office wiki', content='Welcome. Start here:\n\n[article_list depth:2]')}

def page(path, title, text, note='first draft'):
    parent, _, slug = path.rpartition('/')
    pages[path] = URLPath.create_urlpath(pages[parent], slug, title=title, content=text, user=author, user_message=note, article_kwargs={'owner': author})

def revise(path, note, **changes):
    revision = ArticleRevision(user=author, user_message=note)
    revision.inherit_predecessor(pages[path].article)
    for field, value in changes.items():
        setattr(revision, field, value)
    pages[path].article.add_revision(revision)

def attach(path, name, description):
    article = pages[path].article
    attachment = Attachment.objects.create(article=article, original_filename=name)
    attachment.articles.add(article)
    AttachmentRevision.objects.create(attachment=attachment, file=ContentFile(description.encode(), name), description=description, user=author)

for path in ('facilities people it archive facilities/lunch facilities/parking facilities/kitchen facilities/floor-plans facilities/meeting-rooms '
             'facilities/meeting-notes facilities/visitor-badges facilities/visitor-parking facilities/reception people/holidays people/expenses '
             'people/code-of-conduct people/payroll people/onboarding people/offboarding people/benefits it/printers it/fax it/scratch it/laptops it/forms').split():
    title = 'IT' if path == 'it' else path.rpartition('/')[2].replace('-', ' ').capitalize()
    page(path, title, f'Notes on {title}.' + '\n\n[article_list depth:2]' * ('/' not in path))
page('facilities/first-aid', 'First aid', 'The defibrillator is in the hall.')
page('facilities/fire-drill', 'Fire drill', 'Meet in the car park.')
page('people/onboarding/checklist', 'Checklist', 'Hand out a key and a laptop.')
page('people/offboarding/checklist', 'Checklist', 'Collect the key and the laptop.')
page('it/network', 'Network', '## Wired\n\nUse the blue sockets.\n\n## Wireless\n\nJoin Office-Old.\n\n## Remote\n\nAsk for a token.')
page('people/travel', 'Travel', 'Ask first.')
revise('people/travel', 'approved wording', content='Take the train.')
revise('people/travel', 'trying things', content='asdf')
page('facilities/opening-hours', 'Opening hours', 'Open from 8 to 18.', 'winter hours')
revise('facilities/opening-hours', 'summer hours', content='Open from 7 to 16.')
revise('facilities/opening-hours', 'closed for repairs', content='Closed this week.')
for path in ('facilities/visitor-badges', 'facilities/visitor-parking'):
    revise(path, 'tidying up', deleted=True)
attach('facilities/floor-plans', 'floorplan-old.txt', 'Before the rebuild')
attach('facilities/floor-plans', 'floorplan-new.txt', 'After the rebuild')
attach('it/forms', 'laptop-request.txt', 'Request for a laptop')
attach('it/forms', 'laptop-return.txt', 'Return of a laptop')
with connection.cursor() as cursor:
    cursor.execute('''create view page as select a.*, u.slug, p.slug parent, r.title, r.content, r.user_message note, r.revision_number number, r.locked, r.deleted,
        (select username from auth_user where id=a.owner_id) owner, (select name from auth_group where id=a.group_id) team
        from wiki_article a join wiki_articlerevision r on r.id=a.current_revision_id join wiki_urlpath u on u.article_id=a.id
        left join wiki_urlpath p on p.id=u.parent_id''')
    cursor.execute('''create view file as select a.original_filename name, r.description, r.deleted, p.slug page
        from wiki_attachments_attachment a join wiki_attachments_attachmentrevision r on r.id=a.current_revision_id
        join wiki_reusableplugin_articles x on x.reusableplugin_id=a.reusableplugin_ptr_id join page p on p.id=x.article_id''')
call_command('runserver', '127.0.0.1:' + os.environ['PORT'], use_reloader=False, skip_checks=True)
END
export DJANGO_SETTINGS_MODULE=settings
exec python serve.py
