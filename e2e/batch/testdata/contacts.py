"""Django's admin for one table that accepts duplicates. It prints its address, and keeps its database in the given file."""

import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import django
from django.conf import settings

CONTRIB = "django.contrib."
settings.configure(
    SECRET_KEY="test",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    PASSWORD_HASHERS=[CONTRIB + "auth.hashers.MD5PasswordHasher"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": sys.argv[1], "OPTIONS": {"timeout": 30}}},
    INSTALLED_APPS=[CONTRIB + app for app in ("admin", "auth", "contenttypes", "sessions", "messages")],
    MIDDLEWARE=[
        CONTRIB + "sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        CONTRIB + "auth.middleware.AuthenticationMiddleware",
        CONTRIB + "messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[{
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": [
            "django.template.context_processors.request",
            CONTRIB + "auth.context_processors.auth",
            CONTRIB + "messages.context_processors.messages",
        ]},
    }],
)
django.setup()

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection, models
from django.urls import path


class Contact(models.Model):
    name = models.CharField(max_length=80)
    postcode = models.CharField(max_length=20)

    class Meta:
        app_label = "auth"

    def __str__(self):
        return self.name


admin.site.enable_nav_sidebar = False
admin.site.register(Contact, list_per_page=1, actions=None)
urlpatterns = [path("admin/", admin.site.urls)]

call_command("migrate", verbosity=0)
with connection.schema_editor() as editor:
    editor.create_model(Contact)
connection.cursor().execute("PRAGMA journal_mode = WAL")
User.objects.create_superuser("clerk", password="only-a-test")
django_app = get_wsgi_application()


def unstyled(environ, start_response):
    """Has browsers load no styles or scripts, which would take most of a long test's time."""
    bare = [("Content-Security-Policy", "default-src 'none'")]
    return django_app(environ, lambda status, headers: start_response(status, headers + bare))


class Server(ThreadingMixIn, WSGIServer):
    request_queue_size = 128


class Quiet(WSGIRequestHandler):
    def log_message(self, *args):
        pass


server = make_server("127.0.0.1", 0, unstyled, Server, Quiet)
print(f"127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
