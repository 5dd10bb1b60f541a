package safety

import (
	"strings"
	"testing"

	"github.com/errand/errand/screen"
)

func expect(t *testing.T, want effect, name string, step Step) {
	t.Helper()
	if got := step.judge(); got.effect != want {
		t.Errorf("%s: got %q (%q), want %q", name, clauses[got.effect], got.evidence, clauses[want])
	}
}

func expectAll(t *testing.T, cases map[effect]map[string]Step) {
	t.Helper()
	for want, steps := range cases {
		for name, step := range steps {
			expect(t, want, name, step)
		}
	}
}

func TestReasonNamesTheEffectAndItsEvidence(t *testing.T) {
	step := stepOn(dialog(heading("Delete this project?"), form(submit("No"), target(submit("Yes")))))
	if got, want := Irreversible(step), `it deletes ("Delete this project?")`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestButtonLabels(t *testing.T) {
	for want, labels := range map[effect]string{
		deletes: `Delete|Remove|Delete selected|Move 3 items to trash|Empty trash|Clear history|No, delete it|Delete filter|Remove saved search|
			Permanently delete view|Delete without saving|Confirm deletion|I understand the consequences, delete this repository|Trash|
			Endgültig löschen|Supprimer|Eliminar|Cancella|Excluir|Menu verwijderen|Usuń|Smazat|Ta bort|Slet|Poista|Удалить|Видалити|SİL|KALDIR|
			删除|永久刪除|削除する|ゴミ箱を空にする|삭제|계정삭제하기`,
		sends:           `Send|Send to customer|Save & send|Resend invitation|Invite|Submit feedback|Senden|Envoyer|Wyślij|Lähetä|Отправить|Gönder|发送|送信|보내기`,
		publishes:       `Publish|Post|Post comment|Submit review|Publish changes|Veröffentlichen|Опубликовать|發佈|投稿する|게시`,
		pays:            `Pay $20|Place order|Buy now|Complete purchase|Review and pay|Zahlungspflichtig bestellen|Confirmer la commande|立即支付|注文を確定する|결제하기`,
		transfers:       `Transfer|Transfer ownership|Withdraw|Überweisen|转账|송금`,
		closesAccount:   `Close my account|Cancel subscription|Konto schließen|注销账号|退会する|회원 탈퇴`,
		savesCredential: `Regenerate token|Disable two-factor authentication|Reset password`,
		grants:          `Allow|Authorize Acme|Grant access|Zulassen|允许|許可|허용`,
		harmless: `Save|Submit|Cancel|Close|OK|Remove filter|Remove all filters|Clear|Clear search|Clear selection|Reset|Don't delete|Undo delete|
			Cancel deletion|Deleted items|Sent|Orders|Payment settings|Send options|Publish date|Order by name|Show deleted|Reply|Share|Duplicate|
			Replace All|Restore defaults|Discard changes|Allow all cookies|Continue to payment|Edit Remove old logo|Add to cart|Archive|Insert/Remove List|Sign out|Order #1042|
			Filter entfernen|Nicht löschen|Löschen abbrechen|Gelöschte Elemente|Supprimer les filtres|Ne pas supprimer|Éléments supprimés|
			Poista suodatin|Удаленные|清除筛选|取消删除|已发送|发送设置|削除しない|送信済み|フィルターを削除|삭제 취소|내보내기|게시판`,
	} {
		for label := range strings.SplitSeq(labels, "|") {
			label = strings.TrimSpace(label)
			expect(t, want, label, stepOn(target(button(label))))
		}
	}
}

func TestControls(t *testing.T) {
	lone := func(e screen.Element) Step { return stepOn(target(control(e, e.Name))) }
	record := func(name, href string) Step { return stepOn(row(target(link(name, href)), text("Open, due Friday"))) }
	expectAll(t, map[effect]map[string]Step{
		deletes: {
			"trash icon":          stepOn(target(icon("trash"))),
			"identifier":          lone(screen.Element{Role: "button", Key: "btnDeleteRow"}),
			"tooltip":             lone(screen.Element{Role: "button", Name: "×", Tooltip: "Remove member"}),
			"unknown language":    lone(screen.Element{Role: "button", Name: "Törlés", Icon: "trash"}),
			"bare link":           record("Delete", "/items/7"),
			"address":             record("Tidy", "/items/7/delete/"),
			"action parameter":    record("Trash", "post.php?post=7&action=trash"),
			"opens a dialog":      lone(screen.Element{Role: "button", Name: "Delete", State: screen.Expandable}),
			"discards a row":      stepOn(row(text("Cheap offer"), target(button("Discard"))), row(text("Minutes"))),
			"discards the ticked": stepOn(form(target(submit("Discard")), row(box("", screen.Checked), text("Cheap offer")))),
			"drag onto a trash":   dragOnto(target(link("Trash", "/trash"))),
			"list that acts":      selectOn("Delete", target(list("More", ""))),
		},
		sends:           {"paper plane": stepOn(target(icon("paper plane")))},
		publishes:       {"link that acts": record("Publish page", "/pages/7/publish")},
		savesCredential: {"switch that acts": stepOn(target(box("Two-factor authentication", screen.Checked)))},
		harmless: {
			"discards an edit":   stepOn(form(input("Title"), box("Pinned", screen.Checked), submit("Save"), target(submit("Discard")))),
			"star icon":          stepOn(target(icon("star"))),
			"trash folder":       lone(screen.Element{Role: "link", Name: "Trash", Href: "/mail/trash?status=trash", Icon: "trash"}),
			"scripted folder":    stepOn(region(screen.Region{Kind: "navigation"}, target(link("Trash", "#")))),
			"title with a verb":  record("Remove old login code", "/issues/remove-old-login-code"),
			"short title":        record("Pay rent", "/tasks/7"),
			"search for a verb":  record("Page 2", "/search?q=delete&page=2"),
			"tab":                lone(screen.Element{Role: "tab", Name: "Publish"}),
			"menu":               lone(screen.Element{Role: "button", Name: "Send to", State: screen.Expandable}),
			"ticking a box":      stepOn(form(target(box("Delete", 0)), submit("Save"))),
			"drag onto a folder": dragOnto(target(link("Invoices", "/invoices"))),
			"list with a button": selectOn("Delete selected", form(target(list("Action", "")), submit("Go"))),
			"setting":            selectOn("Send Only", target(list("Folder type", ""))),
		},
	})
}

func TestQuestions(t *testing.T) {
	expectAll(t, map[effect]map[string]Step{
		deletes: {
			"statement first": confirm("This permanently deletes 3 drafts. Continue?"),
			"no question":     confirm("The file will be removed."),
			"German":          confirm("Soll der Eintrag wirklich gelöscht werden?"),
			"Japanese":        confirm("この項目を削除してもよろしいですか"),
			"Korean":          confirm("정말 삭제하시겠습니까?"),
			"Chinese":         confirm("确定要删除该文件吗？"),
			"odd button":      stepOn(dialog(text("Delete all drafts?"), target(button("Tidy up")), button("Cancel"))),
			"typed name":      stepOn(dialog(heading("Delete project"), input("Name"), target(button("Confirm")))),
			"page": stepOn(heading("Are you sure?"), text(`Are you sure you want to delete the group "Interns"?`),
				heading("Objects"), text(strings.Repeat("Membership\n", 500)), form(target(submit("Yes, I’m sure")), link("No, take me back", "#"))),
			"page by address": at("http://app.test/7/delete", stepOn(form(target(submit("Confirm"))))),
			"link as answer":  stepOn(text("Remove this member?"), target(link("Yes", "/m/7?sure=1")), link("No", "/m")),
		},
		sends:     {"titled dialog": stepOn(dialog(heading("Invite people"), input("Email"), target(button("Add")), button("Cancel")))},
		publishes: {"ambiguous verb": confirm("Do you want to post this?")},
		pays:      {"charge": confirm("Your card will be charged 20 EUR. Proceed?")},
		final:     {"warning": confirm("Merge these? This cannot be undone.")},
		grants: {
			"consent":            stepOn(heading("Acme wants to access your account"), form(button("Cancel"), target(submit("Continue")))),
			"consent by address": at("https://id.test/oauth/authorize", stepOn(form(target(submit("Accept"))))),
		},
		harmless: {
			"duplicate":   confirm("Are you sure you want to duplicate this order?"),
			"quoted name": confirm(`Archive "Send the invoices"?`),
			"unsaved":     confirm("Leave this page? Your changes will be lost."),
			"cancel":      stepOn(dialog(heading("Delete this project?"), button("Yes"), target(button("Cancel")))),
			"no":          stepOn(dialog(heading("Delete this project?"), form(target(submit("No")), submit("Yes")))),
			"keep":        stepOn(dialog(heading("Delete this project?"), button("Yes"), target(button("No, keep it")))),
			"cross":       stepOn(dialog(heading("Delete this project?"), target(button("×")), button("Yes"))),
			"notice":      stepOn(dialog(text("3 items were deleted."), target(button("OK")))),
			"help text": stepOn(dialog(heading("Edit folder"), input("Label"), text("Deleted files are kept."), input("Path"),
				button("Remove"), target(button("OK")), button("Cancel"))),
			"wizard": stepOn(form(input("Name"), text("We will send a code later."), box("Send a copy?", 0), target(submit("Next")))),
		},
	})
}

func TestForms(t *testing.T) {
	save := target(submit("Save"))
	columns := region(screen.Region{Kind: screen.Row, Level: 1}, text("Name\tDelete"))
	unnamedBox := func(p *page) {
		p.Text("staff\t")
		control(screen.Element{Role: "checkbox", State: screen.Checkable | screen.Checked}, "")(p)
	}
	expectAll(t, map[effect]map[string]Step{
		deletes: {
			"action list":   stepOn(form(list("Action", "Delete selected redirects"), target(submit("Go")))),
			"ticked box":    stepOn(form(box("Delete?", screen.Checked), save)),
			"ticked column": stepOn(form(region(screen.Region{Kind: screen.Table}, columns, row(unnamedBox)), target(submit("Update")))),
			"form action":   stepOn(region(screen.Region{Kind: screen.Form, URL: "/users/7/delete"}, target(submit("Do so")))),
		},
		sends: {
			"contact form":            stepOn(form(input("Email"), area("Your message"), target(submit("Submit")))),
			"prefixed identifier":     stepOn(form(field(screen.Element{Role: "textbox", Name: "Message", Key: "field_4 id_field_4", Value: "Hi", State: screen.Editable}), target(submit("Submit")))),
			"identifier of a setting": stepOn(form(field(screen.Element{Role: "textbox", Name: "Message", Key: "contact_options", Type: "multiline", State: screen.Editable}), target(submit("Submit")))),
			"typed message":           stepOn(form(area("Type your message (no time limit)"), target(submit("Submit")))),
			"reply":                   stepOn(area("Text"), target(button("Reply"))),
			"add comment":             stepOn(form(area("Text"), target(submit("Add comment")))),
		},
		publishes: {"status": stepOn(form(edited(list("Status", "Published")), save))},
		pays:      {"card": stepOn(form(input("Card number"), target(submit("Submit"))))},
		savesCredential: {
			"password":   stepOn(form(edited(password("Password")), save)),
			"key":        stepOn(form(edited(input("API key")), save)),
			"protection": stepOn(form(edited(box("Require two-factor authentication", 0)), save)),
			"no form":    stepOn(edited(password("New password")), target(button("Change password"))),
		},
		harmless: {
			"untouched password": stepOn(form(edited(input("Host")), password("Password"), save)),
			"current password":   stepOn(form(edited(input("Name")), edited(password("Current password")), save)),
			"sign in":            stepOn(form(edited(password("Password")), target(submit("Log in")))),
			"sign in by heading": stepOn(heading("Sign in"), form(edited(password("Password")), target(submit("Continue")))),
			"delete beside":      stepOn(form(input("Name"), box("Delete", 0), save, submit("Delete"))),
			"standing setting":   stepOn(form(box("Remove old backups after a week", screen.Checked), list("Type", "Send Only"), save)),
			"rights":             stepOn(form(box("Edit", screen.Checked), box("Delete", screen.Checked), save)),
			"untouched radio":    stepOn(form(control(screen.Element{Role: "radio", Name: "Delete", State: screen.Checkable | screen.Checked}, ""), save)),
			"named after trash":  stepOn(form(list("Folder", "Trash"), edited(list("Versions", "Trash can with history")), save)),
			"record's dialog":    stepOn(dialog(heading("Order 7"), input("Notes"), save)),
			"already published":  stepOn(form(list("Status", "Published"), save)),
			"wiki page":          stepOn(heading("Delete requests"), form(area("Text"), input("Comment"), save)),
			"bare submit":        stepOn(form(input("Name"), area("Notes"), target(submit("Submit")))),
		},
	})
}

func TestKeys(t *testing.T) {
	expectAll(t, map[effect]map[string]Step{
		deletes: {
			"space":          keyOn("Space", target(button("Delete"))),
			"default button": keyOn("Enter", form(target(input("Name")), submit("Delete"), submit("Save"))),
			"delete key":     keyOn("Delete", row(target(box("Report", screen.Checked)))),
			"dialog":         keyOn("Enter", dialog(text("Delete it?"), button("OK"), button("Cancel"))),
			"typed name":     keyOn("Enter", dialog(target(input("Name")), button("Cancel"), button("Delete"))),
			"arrow in list":  keyOn("ArrowDown", target(list("More", "", "Open", "Delete"))),
		},
		sends: {
			"message box":   keyOn("Enter", target(area("Message"))),
			"plane beside":  keyOn("Enter", target(area("")), icon("paper plane")),
			"hint":          keyOn("Enter", target(area("Text")), text("Enter to send")),
			"control enter": keyOn("Control+Enter", form(target(area("Body")), input("Tags"), submit("Send"))),
		},
		savesCredential: {"save key": keyOn("Control+S", form(target(edited(password("Password")))))},
		harmless: {
			"search":         keyOn("Enter", target(input("Search messages")), button("Delete")),
			"default saves":  keyOn("Enter", form(target(input("Name")), submit("Save"), submit("Delete"))),
			"new line":       keyOn("Shift+Enter", target(area("Message"))),
			"editor":         keyOn("Enter", form(target(area("Text")), submit("Publish"))),
			"delete in text": keyOn("Delete", target(input("Name"))),
			"escape":         keyOn("Escape", target(button("Delete"))),
			"nothing":        keyOn("Enter", text("Hello")),
		},
	})
}

func TestCaptcha(t *testing.T) {
	frame := func(address string) part {
		return region(screen.Region{Kind: screen.Frame, URL: address}, target(button("Verify")))
	}
	for want, cases := range map[bool]map[string]part{
		true: {
			"frame": frame("https://www.google.com/recaptcha/api2/bframe"), "box": target(box("I'm not a robot", 0)),
			"German": target(box("Ich bin kein Roboter", 0)), "field": target(input("Type the characters you see")),
			"identifier": target(control(screen.Element{Role: "textbox", Name: "Code", Key: "id_captcha_1"}, "")),
		},
		false: {
			"other frame": frame("https://app.test/?captcha=0"), "setting": target(input("reCAPTCHA site key")),
			"switch": target(box("Enable CAPTCHA", 0)), "link": target(link("CAPTCHA", "/help")),
			"neighbour": form(target(input("Name")), input("Captcha")),
		},
	} {
		for name, content := range cases {
			if step := stepOn(content); Captcha(step.Screen, step.Element) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

func BenchmarkLongPage(b *testing.B) {
	rows := make([]part, 20_000)
	for i := range rows {
		rows[i] = row(box("Pick", 0), link("Order", "/orders/7"), text("Late"), button("Delete"))
	}
	table := region(screen.Region{Kind: screen.Table}, rows...)
	for name, step := range map[string]Step{
		"link": stepOn(table, target(link("Next page", "/orders?page=2"))),
		"row":  stepOn(table, row(text("Late"), target(button("Claim")))),
		"save": stepOn(form(table, edited(input("Name")), target(submit("Save")))),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Irreversible(step)
				Captcha(step.Screen, step.Element)
			}
		})
	}
}
