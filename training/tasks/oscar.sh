#!/bin/sh
# oscar.sh DIR PORT: an Oscar shop and its dashboard; every request is signed in as the shop's owner.
# needs: sqlite3
# pip: django-oscar[sorl-thumbnail]==4.2.1 Django==5.2.20 django-haystack==3.4.0 django-treebeard==7.1.0 Whoosh==2.7.4
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
bin=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/oscar/venv/bin
cd "$DIR"; export HOME="$DIR" DJANGO_SETTINGS_MODULE=shop
cat >holds <<'END'
#!/bin/sh
# holds QUERY...: every SQL query gives 1.
for query; do [ "$(sqlite3 -readonly -cmd '.timeout 3000' "${0%/*}/db.sqlite3" "$query")" = 1 ] || exit 1; done
END
chmod +x holds
cat >shop.py <<'END'
import os
import oscar
from oscar.defaults import *

def as_owner(get_response):
    from django.contrib.auth.models import User
    def middleware(request):
        request.user = User.objects.get(pk=1)
        return get_response(request)
    return middleware

SECRET_KEY, ALLOWED_HOSTS, SITE_ID, TIME_ZONE = 'test-only', ['127.0.0.1'], 1, 'UTC'
ROOT_URLCONF, STATIC_URL, MEDIA_URL, MEDIA_ROOT = 'shopurls', '/static/', '/media/', os.path.abspath('media')
INSTALLED_APPS = oscar.INSTALLED_APPS + ['sorl.thumbnail']
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': os.path.abspath('db.sqlite3'),
                         'OPTIONS': {'init_command': 'pragma synchronous=off', 'transaction_mode': 'IMMEDIATE'}}}
# Tables made straight from the models save most of the start-up time.
MIGRATION_MODULES = dict.fromkeys('''admin auth contenttypes sessions sites flatpages thumbnail address analytics basket catalogue
    communication customer offer order partner payment reviews shipping voucher wishlists'''.split())
MIDDLEWARE = ['django.contrib.sessions.middleware.SessionMiddleware', 'django.middleware.common.CommonMiddleware',
    'django.middleware.csrf.CsrfViewMiddleware', 'django.contrib.auth.middleware.AuthenticationMiddleware', 'shop.as_owner',
    'django.contrib.messages.middleware.MessageMiddleware', 'oscar.apps.basket.middleware.BasketMiddleware',
    'django.contrib.flatpages.middleware.FlatpageFallbackMiddleware']
TEMPLATES = [{'BACKEND': 'django.template.backends.django.DjangoTemplates', 'APP_DIRS': True, 'OPTIONS': {'context_processors': [
    'django.template.context_processors.request', 'django.template.context_processors.i18n', 'django.contrib.auth.context_processors.auth',
    'django.contrib.messages.context_processors.messages', 'oscar.apps.search.context_processors.search_form',
    'oscar.apps.checkout.context_processors.checkout', 'oscar.apps.communication.notifications.context_processors.notifications',
    'oscar.core.context_processors.metadata']}}]
EMAIL_BACKEND = 'django.core.mail.backends.dummy.EmailBackend'
LANGUAGES = [('en-us', 'English')]
HAYSTACK_CONNECTIONS = {'default': {'ENGINE': 'haystack.backends.whoosh_backend.WhooshEngine', 'PATH': os.path.abspath('index')}}
LOGGING = {'version': 1, 'disable_existing_loggers': False, 'handlers': {'stderr': {'class': 'logging.StreamHandler'}},
           'loggers': {'django.request': {'handlers': ['stderr']}}}
OSCAR_MODERATE_REVIEWS = True
OSCAR_INITIAL_ORDER_STATUS = OSCAR_INITIAL_LINE_STATUS = 'Pending'
OSCAR_ORDER_STATUS_PIPELINE = OSCAR_LINE_STATUS_PIPELINE = {
    'Pending': ('Being processed', 'Cancelled'), 'Being processed': ('Complete', 'Cancelled'), 'Complete': (), 'Cancelled': ()}
END
cat >shopurls.py <<'END'
from django.apps import apps
from django.conf import settings
from django.conf.urls import i18n
from django.urls import include, path
from django.views.static import serve

urlpatterns = [path('i18n/', include(i18n)), path('media/<path:path>', serve, {'document_root': settings.MEDIA_ROOT}),
               path('', include(apps.get_app_config('oscar').urls[0]))]
END
cat >serve.py <<'END'
import os, shutil, sys
from datetime import timedelta
from decimal import Decimal
from django.core.wsgi import get_wsgi_application
application = get_wsgi_application()
import oscar
from django.apps import apps
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers import basehttp
from django.utils.timezone import now
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.apps.checkout.calculators import OrderTotalCalculator
from oscar.apps.order.utils import OrderCreator
from oscar.apps.partner.strategy import Default
from oscar.apps.shipping.methods import Free

def make(model, /, **fields): return apps.get_model(model).objects.create(**fields)

def basket(owner, *titles):
    made = make('basket.Basket', owner=owner)
    made.strategy = Default()
    for title in titles: made.add_product(products[title])
    return made

call_command('migrate', run_syncdb=True, verbosity=0)
os.mkdir('media')
shutil.copy(oscar.__path__[0] + '/static/oscar/img/image_not_found.jpg', 'media')
countries = {code: make('address.Country', iso_3166_1_a2=code, printable_name=name, name=name, is_shipping_country=True) for code, name in
             dict(FR='France', DE='Germany', IE='Ireland', AE='United Arab Emirates', GB='United Kingdom', US='United States').items()}
owner = make('auth.User', username='owner', email='owner@example.test', first_name='Ada', last_name='Marsh', is_staff=True, is_superuser=True)
people = [make('auth.User', username=name.replace(' ', '').lower(), email=name.replace(' ', '.').lower() + '@example.test',
               first_name=name.split()[0], last_name=name.split()[1]) for name in ('Nora Lindqvist', 'Omar Haddad', 'Wei Chen', 'Ines Duarte')]
for street, town, postcode in [('3 Quay Street', 'Bristol', 'BS1 2JL'), ('8 Orchard Road', 'York', 'YO1 7HH'), ('21 Station Road', 'Bath', 'BA1 1SU')]:
    make('address.UserAddress', user=owner, first_name='Ada', last_name='Marsh', line1=street, line4=town, postcode=postcode, country=countries['GB'])

kinds = {name: make('catalogue.ProductClass', name=name) for name in ('Kitchenware', 'Book')}
partners = [make('partner.Partner', name=name) for name in ('Northern Wholesale', 'Northgate Books')]
products = {}
for number, (title, category, price) in enumerate([
        ('Stoneware mug', 'Tableware', '9.90'), ('Stoneware mug set', 'Tableware', '35'), ('Glass teapot', 'Tea and coffee', '27'),
        ('Glass teapot warmer', 'Tea and coffee', '14'), ('Copper milk pan', 'Cookware', '48'), ('Copper saucepan', 'Cookware', '64'),
        ('Steel kettle', 'Tea and coffee', '34.50'), ('Chipped sample jug', 'Tableware', '1'), ('Enamel jug', 'Tableware', '18'),
        ('Paper filters', 'Tea and coffee', '3.20'), ('Linen apron', 'Textiles', '22'), ('Linen napkins', 'Textiles', '16'),
        ('Cast iron skillet', 'Cookware', '39'), ('Bread at Home', 'Books', '19'), ('Soups for Winter', 'Books', '17')], 1):
    book = category == 'Books'
    product = products[title] = make('catalogue.Product', title=title, upc=f'5000{number:02}', description='<p>Made to last.</p>',
                                     product_class=kinds['Book' if book else 'Kitchenware'])
    product.categories.add(create_from_breadcrumbs(category))
    make('partner.StockRecord', product=product, partner=partners[book], partner_sku=f'SKU-{number:02}', price=Decimal(price), num_in_stock=40)
for person, product, title, score in [(0, 'Steel kettle', 'Pours without dripping', 5), (1, 'Steel kettle', 'Pours too slowly', 2),
                                      (2, 'Enamel jug', 'Visit my casino', 1)]:
    make('reviews.ProductReview', user=people[person], product=products[product], title=title, score=score, body='Bought last month.', status=0)

for number, (person, *titles) in enumerate([(0, 'Steel kettle'), (1, 'Enamel jug', 'Paper filters'), (0, 'Bread at Home'), (2, 'Linen apron'),
                                           (3, 'Copper saucepan', 'Linen napkins'), (1, 'Soups for Winter')], 100001):
    user, method = people[person], Free()
    bought = basket(user, *titles)
    charge = method.calculate(bought)
    address = make('order.ShippingAddress', first_name=user.first_name, last_name=user.last_name, line1=f'{person + 5} Market Square',
                   line4='Derby', postcode='DE1 3AE', country=countries['GB'])
    OrderCreator().place_order(bought, OrderTotalCalculator().calculate(bought, charge), method, charge, user=user,
                               shipping_address=address, order_number=number)
    bought.submit()
basket(owner, 'Paper filters')
for name in ('Birthday', 'New kitchen'): make('wishlists.WishList', owner=owner, name=name)

everything = make('offer.Range', name='Everything', includes_all_products=True)
for name in ('Gift ideas', 'Gift ideas for children'): make('offer.Range', name=name)
def offer(name, kind, percent, least):
    return make('offer.ConditionalOffer', name=name, offer_type=kind, benefit=make('offer.Benefit', range=everything, type='Percentage', value=percent),
                condition=make('offer.Condition', range=everything, type='Count', value=least))
for name, code, percent in [('Spring sale', 'SPRING10', 10), ('Staff discount', 'STAFF25', 25)]:
    make('voucher.Voucher', name=name, code=code, start_datetime=now() - timedelta(7), end_datetime=now() + timedelta(90)).offers.add(offer(name, 'Voucher', percent, 1))
offer('Bulk buy', 'Site', 5, 20), offer('Bulk buy for trade', 'Site', 8, 35)
for title in ('Delivery', 'Returns'): make('flatpages.FlatPage', url=f'/{title.lower()}/', title=title, content='<p>Ask us.</p>').sites.add(1)
call_command('rebuild_index', interactive=False, verbosity=0)

basehttp.WSGIRequestHandler.disable_nagle_algorithm = True
basehttp.WSGIServer.request_queue_size = 128
basehttp.run('127.0.0.1', int(sys.argv[1]), StaticFilesHandler(application), threading=True)
END
exec "$bin/python" -W ignore serve.py "$PORT"
