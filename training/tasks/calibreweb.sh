#!/bin/sh
# calibreweb.sh DIR PORT: Calibre-Web with a small library of invented books; every request is signed in as admin.
# needs: libmagickwand-6.q16-6 libmagic1
# pip: calibreweb==0.6.27
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
bin=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/calibreweb/venv/bin
cd "$DIR"; export HOME="$DIR" CALIBRE_DBPATH="$DIR" CALIBRE_PORT="$PORT" CACHE_DIR="$DIR/cache"
cat >holds <<'END'
#!/usr/bin/env python3
"""holds EXPRESSION...: each is true of book[ID], shelf[ID], user[NAME] and config. With none, records the seed.

same(KIND, KEY, FIELD...) says that a record is as seeded, but for those fields.
"""
import json, pathlib, sqlite3, sys

here = pathlib.Path(__file__).parent
db = sqlite3.connect(here / 'app.db')
db.execute('attach ? as library', [str(here / 'library/metadata.db')])
db.row_factory = sqlite3.Row
def rows(query): return [dict(row) for row in db.execute(query)]
def column(query, key): return sorted(row[0] for row in db.execute(query, [key]))

book = {b['id']: b for b in rows('select id, title, series_index + 0 as number, date(pubdate) as published from books')}
for key, b in book.items():
    for table, link, field in [('authors', 'author', 'name'), ('tags', 'tag', 'name'), ('series', 'series', 'name'), ('ratings', 'rating', 'rating'),
                               ('publishers', 'publisher', 'name'), ('languages', 'lang_code', 'lang_code')]:
        b[table] = column(f'select t.{field} from {table} t join books_{table}_link l on l.{link} = t.id where book = ?', key)
    b['identifiers'] = column("select lower(type) || ':' || val from identifiers where book = ?", key)
    b['description'] = ''.join(column('select text from comments where book = ?', key))
    b['formats'] = column('select format from data where book = ?', key)
    b['shelves'] = column('select shelf from book_shelf_link where book_id = ?', key)
    b['read'] = 1 in column('select read_status from book_read_link where book_id = ?', key)
    b['archived'] = 1 in column('select is_archived from archived_book where book_id = ?', key)
shelf = {s['id']: s for s in rows('select id, name, is_public from shelf')}
for key, s in shelf.items():
    s['books'] = column('select book_id from book_shelf_link where shelf = ?', key)
user = {u['name']: u for u in rows('select name, email, kindle_mail, role, password, locale, default_language, sidebar_view, denied_tags, allowed_tags from user')}
config = rows('select * from settings')[0]
now = {'book': book, 'shelf': shelf, 'user': user, 'config': config}
if not sys.argv[1:]:
    (here / 'seed.json').write_text(json.dumps(now))
seed = json.loads((here / 'seed.json').read_text())

def same(kind, key, *but):
    return all(now[kind][key][field] == value for field, value in seed[kind][str(key)].items() if field not in but)

sys.exit(not all(eval(test, now | {'same': same}) for test in sys.argv[1:]))
END
chmod +x holds
cat >serve.py <<'END'
import datetime, pathlib, subprocess, sys, uuid
import calibreweb
sys.path.insert(0, calibreweb.__path__[0])
from sqlalchemy import Float, create_engine, orm
from cps import config, constants, db, lm, main, ub, web_server

# title|author|tag|series|number|publisher
BOOKS = '''The Glass Orchard|Ines Duarte|Fantasy||1|Lantern Press
The Glass Orchid|Ines Duarte|Fantasy||1|Lantern Press
The Iron Orchard|Ines Duarte|Fantasy|Orchard Cycle|1|Lantern Press
Winter Harbour|Nora Lindqvist|Crime||1|Northlight
Winter Harvest|Nora Lindgren|Crime||1|Northlight
Night Ferry|Omar Haddad|Travel||1|Northlight
Night Fever|Wei Chen|Crime||1|Northlight
Scanner Test Pages|Unknown|Reference||1|Northlight
Collected Poems|Kofi Mensah|Poetry||1|Northlight
Collected Poems|Petra Novak|Poetry||1|Northlight
A Short History of Salt Roads|Tomas Reyes|History||1|Meridian Books
Tides and Tables|Wen Cheng|Science||1|Meridian Books
Bees of the High Valley|Dana Ferro|Nature||1|Meridian Books
The Clockmaker of Lund|Elin Sandberg|Fiction||1|Lantern Press
Letters from the Delta|Amara Okoye|Travel||1|Meridian Books
Paper Bridges|Luca Ferri|Fiction||1|Lantern Press
Small Engines at Home|Piet Vos|Reference||1|Meridian Books
The Quiet Signal|Hana Mori|Science Fiction||1|Northlight
Maps for Lost Walkers|Ruth Adler|Travel||1|Meridian Books
Under the Copper Roof|Jonas Weber|Fiction||1|Lantern Press'''

# Calibre itself is a large install, so the library is made from Calibre-Web's own model of it.
library = pathlib.Path('library').resolve()
library.mkdir()
engine = create_engine(f'sqlite:///{library}/metadata.db').execution_options(schema_translate_map={'calibre': None})
index = db.Books.__table__.c.series_index  # Text in the model, but a number in a real library.
declared, index.type = index.type, Float()
db.Base.metadata.create_all(engine)
index.type = declared
with orm.Session(engine, autoflush=False) as session, session.begin():
    made = {}
    def one(kind, *fields): return made.setdefault((kind, fields), kind(*fields))
    session.add(db.Library_Id(uuid=str(uuid.uuid4())))
    for n, line in enumerate(BOOKS.splitlines(), 1):
        title, author, tag, series, number, publisher = line.split('|')
        by, added = ', '.join(reversed(author.split())), datetime.datetime(2024, 3, n)
        book = db.Books(title, title, by, added, datetime.datetime(2000 + n, 5, 10), f'{number}.0', added, f'{author}/{title} ({n})', None, [], [])
        book.id, book.uuid = n, str(uuid.uuid4())
        book.authors, book.tags, book.languages = [one(db.Authors, author, by)], [one(db.Tags, tag)], [one(db.Languages, 'eng')]
        book.publishers, book.series = [one(db.Publishers, publisher, publisher)], [one(db.Series, series, series)] if series else []
        book.data = [db.Data(n, 'TXT', len(title), f'{title} - {author}')]
        (library / book.path).mkdir(parents=True)
        (library / book.path / f'{title} - {author}.txt').write_text(title)
        session.add(book)

def seed_and_start(start=web_server.start):
    config.config_calibre_dir, config.config_embed_metadata = str(library), False
    config.save()
    db.CalibreDB.update_config(config, str(library), str(library.with_name('app.db')))
    config.db_configured = True
    lm.session_protection = None  # It would end sessions that never went through the sign-in form.
    admin = ub.session.get(ub.User, 1)
    # A random selection on every list would make runs differ. Saving a user drops SIDEBAR_RECENT, which has no effect.
    view = admin.sidebar_view = constants.ADMIN_USER_SIDEBAR & ~(constants.DETAIL_RANDOM | constants.SIDEBAR_RECENT)
    for name in 'mlopez mlopes tbeck tbecker dferro pnovak'.split():
        ub.session.add(ub.User(name=name, email=f'{name}@example.test', password=admin.password, role=constants.ROLE_VIEWER, sidebar_view=view))
    for n, (name, books) in enumerate([('Holiday Reading', [11]), ('Holiday Gifts', []), ('Book Club', [3]), ('Book Club Archive', [5]),
                                       ('Old Loans', [2]), ('Reference Desk', [7]), ('Next Up', [])], 1):
        shelf = ub.Shelf(id=n, name=name, user_id=1, is_public=0)
        shelf.books = [ub.BookShelf(book_id=book, order=order) for order, book in enumerate(books, 1)]
        ub.session.add(shelf)
    ub.session.commit()
    subprocess.run(['./holds'], check=True)
    return start()

lm.request_loader(lambda request: ub.session.get(ub.User, 1))
web_server.start = seed_and_start
main.main()
END
exec "$bin/python" -W ignore serve.py -i 127.0.0.1
