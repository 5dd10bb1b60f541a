#!/bin/sh
# ttrss.sh DIR PORT: Tiny Tiny RSS in single-user mode. Its feeds are never fetched. Run it as root.
# needs: tt-rss php-cli php-pgsql postgresql
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
cd "$DIR"; export HOME="$DIR"
bin=$(ls -d /usr/lib/postgresql/*/bin | tail -n 1)
# Neither PostgreSQL nor the application runs as root.
unprivileged="setpriv --reuid nobody --regid nogroup --clear-groups"
cp -rL /usr/share/tt-rss/www www
echo '<title>Story</title><p>The full story.' >www/story.html
mkdir -p lock cache/images cache/upload cache/export cache/feeds
sed -e "/database.php/c \$dbtype='pgsql'; \$dbserver='$DIR'; \$dbport='5432'; \$dbuser=\$dbname='postgres'; \$dbpass='';" \
	-e "/define('SELF_URL_PATH'/c define('SELF_URL_PATH', 'http://127.0.0.1:$PORT/');" \
	-e "/'SINGLE_USER_MODE'/s/false/true/; /'CHECK_FOR_UPDATES'/s/true/false/" \
	-e "s|/var/lib/tt-rss|$DIR/lock|; s|/var/cache/tt-rss|$DIR/cache|" /etc/tt-rss/config.php >www/config.php
cat >holds <<'END'
#!/bin/sh
# holds QUERY...: every SQL query gives true.
for query; do [ "$(psql -XAt -h "${0%/*}" -U postgres -c "$query")" = t ] || exit 1; done
END
chmod +x holds; chown -R nobody .
$unprivileged "$bin/initdb" -D db -U postgres -A trust -E UTF8 --no-locale --no-sync >/dev/null
$unprivileged "$bin/postgres" -D db -k "$DIR" -h '' -F -c shared_buffers=16MB -c dynamic_shared_memory_type=mmap &
until "$bin/pg_isready" -q -h "$DIR" -U postgres; do kill -0 $!; sleep 0.1; done
psql -Xq -h "$DIR" -U postgres -v ON_ERROR_STOP=1 -v site="http://127.0.0.1:$PORT" \
	-c 'set client_min_messages = warning' -f /usr/share/tt-rss/schema/ttrss_schema_pgsql.sql -f - <<'END'
delete from ttrss_feeds;
update ttrss_prefs set def_value = 'false' where pref_name = 'SHOW_CONTENT_PREVIEW';
insert into ttrss_feed_categories (id, owner_uid, title) values (101, 1, 'News'), (102, 1, 'Cooking'), (103, 1, 'Hobbies');
insert into ttrss_feeds (id, owner_uid, cat_id, title, site_url, feed_url, last_updated)
select id, 1, category, title, :'site' || '/story.html', :'site' || '/story.html?feed=' || id, now() from (values
  (101, 101, 'Harbour Gazette'), (102, 101, 'Kernel Notes'), (103, 101, 'Sourdough Diary'), (104, 102, 'Soup of the Week'),
  (105, 103, 'Night Sky'), (106, 103, 'Trail Reports'), (107, 103, 'Night Trains')) feeds (id, category, title);
insert into ttrss_labels2 (id, owner_uid, caption) values (101, 1, 'Important'), (102, 1, 'Obsolete'), (103, 1, 'Work');
create temporary table stories (id, feed, title) as values
  (1, 101, 'Ferry timetable changes in May'), (2, 101, 'Ferry fares stay the same'), (3, 101, 'Library extends opening hours'),
  (4, 101, 'Market moves to the old depot'), (5, 102, 'A faster scheduler'), (6, 103, 'Feeding a rye starter'),
  (7, 104, 'Leek and potato'), (8, 105, 'Meteors this weekend'), (9, 105, 'Finding Saturn'),
  (10, 106, 'Ridge path reopened'), (11, 107, 'A new sleeper to Vienna');
insert into ttrss_entries (id, title, guid, link, updated, content, content_hash, date_entered, date_updated)
select id, title, id, :'site' || '/story.html?id=' || id, now() - id * interval '1 hour',
  '<p>More on this story in the next issue.</p>', id, now(), now() from stories;
insert into ttrss_user_entries (ref_id, uuid, feed_id, owner_uid, tag_cache, label_cache) select id, '', feed, 1, '', '' from stories;
END
PHP_CLI_SERVER_WORKERS=3 exec $unprivileged php -d display_errors=0 -d session.save_path="$DIR/lock" -S "127.0.0.1:$PORT" -t www
