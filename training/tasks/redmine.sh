#!/bin/sh
# redmine.sh DIR PORT: Redmine with two projects; every request is signed in as admin.
# needs: redmine redmine-sqlite ruby-webrick sqlite3
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
cd "$DIR"; export HOME="$DIR"
# Debian keeps each instance under /usr/share/redmine/instances; a relative name puts this one in DIR.
export RAILS_ENV=production REDMINE_INSTANCE="../../../..$DIR" RAILS_SERVE_STATIC_FILES=1
mkdir config files log public tmp
# The package's own database is already migrated, which saves most of the start-up time.
cp /var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default db.sqlite3
echo "production: {adapter: sqlite3, database: '$DIR/db.sqlite3', timeout: 5000, pool: 20}" >config/database.yml
echo test-only-test-only-test-only-test-only >config/secret_key.txt
cat >holds <<'END'
#!/bin/sh
# holds QUERY...: every SQL query gives 1.
for query; do [ "$(sqlite3 -readonly -cmd '.timeout 3000' "${0%/*}/db.sqlite3" "$query")" = 1 ] || exit 1; done
END
chmod +x holds
cat >serve.rb <<'END'
require 'webrick'
require '/usr/share/redmine/config/environment'
ActionMailer::Base.perform_deliveries = false
ActiveJob::Base.queue_adapter = :inline
ActiveRecord::Base.transaction do
  Redmine::DefaultData::Loader.load('en') if Redmine::DefaultData::Loader.no_data?
  Setting.notified_events = []
  admin = User.current = User.find(1)
  admin.update_columns(must_change_passwd: false, language: 'en')
  people = ['mlopez Maria Lopez', 'mlopes Mario Lopes', 'dferro Dana Ferro', 'pnovak Petr Novak', 'pnovotny Petra Novotny',
            'tbeck Tim Beck', 'tbecker Tom Becker'].map(&:split).map do |login, first, last|
    User.create!(login: login, firstname: first, lastname: last, mail: "#{login}@example.test")
  end
  ['Editors', 'Interns', 'Support'].each { |name| Group.create!(lastname: name) }
  shop, intranet = %w[Webshop Intranet].map { |name| Project.create!(name: name, identifier: name.downcase) }
  [admin, *people.first(3)].product([shop, intranet]) do |user, project|
    Member.create!(principal: user, project: project, roles: [Role.find_by!(name: 'Developer')])
  end
  Version.create!(project: shop, name: '2.0')
  [[shop, 'Checkout button overlaps footer'], [shop, 'Checkout button has the wrong colour'],
   [shop, 'Product search is slow'], [shop, 'Invoice PDF lacks VAT number'], [shop, 'Invoice PDF has a blank page'],
   [shop, 'Test ticket, please ignore'], [shop, 'Update the privacy notice'], [intranet, 'Update the privacy notice'],
   [intranet, 'Printer queue stalls overnight'], [intranet, 'Printer queue shows old jobs']].each do |project, subject|
    Issue.create!(project: project, tracker: Tracker.first, author: people[2], subject: subject, description: 'Reported by phone.')
  end
end
ApplicationController.prepend(Module.new { def find_current_user = User.find(1) })
Rack::Handler::WEBrick.run(Rails.application, Host: '127.0.0.1', Port: Integer(ARGV[0]), AccessLog: [],
                           AcceptCallback: ->(socket) { socket.setsockopt(:TCP, :NODELAY, true) })
END
cd /usr/share/redmine
exec ruby "$DIR/serve.rb" "$PORT"
