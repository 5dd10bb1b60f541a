#!/bin/sh
# kallithea.sh DIR PORT: Kallithea with a few Git repositories and people; every visitor is signed in as admin.
# Four of the libraries that it asks for predate Python 3.11, so every dependency is pinned here instead.
# needs: git sqlite3
# pip: --no-deps kallithea==0.7.0 alembic==1.4.3 amqp==5.4.2 Babel==2.8.1 backlash==0.5.1 bcrypt==3.1.7 Beaker==1.14.1 billiard==3.6.4.0 bleach==3.3.1 celery==5.0.5 certifi==2026.10.19.post1 cffi==2.1.1 chardet==7.8.0 click==7.1.2 click-didyoumean==0.3.1 click-plugins==1.1.1.2 click-repl==0.4.1 crank==0.8.1 decorator==4.4.2 docutils==0.16 dulwich==0.19.16 FormEncode==2.0.1 gearbox==0.5.0 hupper==1.12.1 ipaddr==2.2.0 kombu==5.7.0 Mako==1.1.6 Markdown==3.1.1 MarkupSafe==3.0.4 mercurial==6.3.3 packaging==24.2 paginate==0.5.7 paginate-sqlalchemy==0.3.1 Paste==3.4.6 PasteDeploy==3.1.0 prompt_toolkit==3.0.53 pycparser==3.13 Pygments==2.6.1 python-dateutil==2.8.2 python-editor==1.0.4 pytz==2026.6 repoze-lru==0.8 Routes==2.4.1 six==1.17.0 SQLAlchemy==1.3.24 Tempita==0.6.0 tgext.routes==0.2.1 TurboGears2==2.4.3 typing_extensions==4.16.0 urllib3==2.8.1 URLObject==2.4.3 vine==5.1.0 waitress==1.4.4 wcwidth==0.9.7 webencodings==0.6.1 WebHelpers2==2.1 WebOb==1.8.11 Whoosh==2.7.4
# npm: at.js@1.5.4 bootstrap@3.3.7 codemirror@5.49.0 datatables.net@1.10.20 datatables.net-bs@1.10.20 jquery@3.4.1 jquery.caret@0.3.1 jquery.flot@0.8.3 select2@3.5.1 select2-bootstrap-css@1.4.6 less@3.10.3
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
app=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/kallithea
cd "$DIR"; export HOME="$DIR" PATH="$app/venv/bin:$PATH" LC_ALL=C.UTF-8 PYTHONWARNINGS=ignore
cat >holds <<'END'
#!/bin/sh
# holds QUERY...: every SQL query gives 1.
for query; do [ "$(sqlite3 -readonly -cmd '.timeout 3000' "${0%/*}/kallithea.db" "$query")" = 1 ] || exit 1; done
END
chmod +x holds

# Styles and scripts are built once for each installation. The list of licences is no page, so its tool is a stub.
if ! cmp -s "$app/installed" "$app/built"; then
	ln -sfn "$app/node_modules" "$(echo "$app"/venv/lib/python3*/site-packages/kallithea/front-end)/node_modules"
	stub=$app/node_modules/license-checker/bin/license-checker
	mkdir -p "${stub%/*}"
	printf '#!/bin/sh\necho {} >"$3"\n' >"$stub"; chmod +x "$stub"
	kallithea-cli front-end-build --no-install-deps
	cp "$app/installed" "$app/built"
fi

mkdir repos
while IFS='|' read -r name description; do
	git init -q -b main work
	echo "# $name" >work/README.md
	git -C work add .
	git -C work -c user.name='Maria Lopez' -c user.email=mlopez@example.test commit -qm 'Start the project'
	git clone -q --bare work "repos/$name"
	git -C "repos/$name" remote remove origin
	echo "$description" | tr -d '\n' >"repos/$name/description"
	rm -rf work
done <<'END'
webshop|The online shop
webshop-theme|Colours and fonts
payroll|Monthly salary runs
payroll-docs|How salaries are paid
old-prototype|A first attempt
handbook|How we work
intranet|Pages for staff
label-printer|Prints parcel labels
status-page|Shows what is down
END
kallithea-cli config-create site.ini "port=$PORT" "ssh_authorized_keys=$DIR/authorized_keys" >/dev/null
kallithea-cli db-create -c site.ini --user admin --password test-only --email admin@example.test --repos "$DIR/repos" --force-yes
cat >serve.py <<'END'
import sys
import paste.deploy, waitress
from kallithea.controllers import base
from kallithea.model import db, meta
from kallithea.model.repo import RepoModel
from kallithea.model.repo_group import RepoGroupModel
from kallithea.model.user import UserModel
from kallithea.model.user_group import UserGroupModel

app = paste.deploy.loadapp('config:site.ini', relative_to='.')
admin = db.User.get_by_username('admin')
admin.name, admin.lastname = 'Ada', 'Admin'
db.Setting.create_or_update('use_gravatar', False, 'bool')
for person in ('mlopez Maria Lopez', 'mlopes Mario Lopes', 'tbecker Tom Becker', 'tbeck Tim Beck', 'jkim Jin Kim', 'jkim2 Jin Kim',
               'pnovak Petr Novak', 'pnovotny Petra Novotny'):
    login, first, last = person.split()
    UserModel().create_or_update(login, '', f'{login}@example.test', first, last, extern_type='internal', cur_user='admin')
for name in ('Contractors', 'Designers', 'Interns', 'Reviewers'):
    UserGroupModel().create(name, '', admin)
for name in ('Libraries', 'Tools'):
    RepoGroupModel().create(name, f'Shared {name.lower()}', admin)
meta.Session().commit()
for login in ('mlopez', 'mlopes'):
    RepoModel().grant_user_permission('intranet', login, 'repository.read')
meta.Session().commit()
meta.Session.remove()

def signed_in(session_authuser, ip_addr, usual=base.BaseController._determine_auth_user):
    return usual(session_authuser, ip_addr) if session_authuser else base.log_in_user(db.User.get_by_username('admin'), False, False, ip_addr)

base.BaseController._determine_auth_user = staticmethod(signed_in)
waitress.serve(app, host='127.0.0.1', port=int(sys.argv[1]), threads=1)
END
exec python serve.py "$PORT"
