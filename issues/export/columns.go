package export

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// headings are the usual names of each field's column, the surest first.
//
//nolint:misspell // other languages
var headings = []struct{ field, names string }{
	{"key", "issue key|work item key|key|ticket key|clé de ticket|clé du ticket|clé|vorgangsschlüssel|schlüssel|clave de incidencia|" +
		"clave de la incidencia|clave|chave da item|chave do item|chave|chiave ticket|chiave|ключ запроса|ключ задачи|ключ проблемы|" +
		"課題キー|问题关键字|이슈 키|事务关键字|关键字|업무 항목 키|키|issuecode|klucz zgłoszenia|" +
		"bug id|issue number|number|issue|ticket|ticket id|#|id"},
	{"title", "summary|title|issue title|subject|résumé|titre|zusammenfassung|titel|resumen|título|resumo|riepilogo|samenvatting|тема|要約|概要|요약|" +
		"摘要|概述|podsumowanie|short desc|thema|sujet|題名"},
	{"body", "description|body|details|beschreibung|descripción|descrição|descrizione|beschrijving|описание|説明|描述|설명|" +
		"opis|repro steps"},
	{"created", "created|created at|created on|created date|date created|creation date|opened|création|créé|erstellt|creada|creado|" +
		"criado|creato|aangemaakt|создано|作成日|创建日期|만듦|생성일|utworzono|angelegt|opendate|date submitted|date"},
	{"updated", "updated|updated at|updated on|updated date|last updated|mise à jour|mis à jour|aktualisiert|actualizada|actualizado|" +
		"atualizado|aggiornato|bijgewerkt|обновлено|更新日|已更新|" +
		"업데이트됨|업데이트|zaktualizowano|changed|changed date|changeddate|modified"},
	{"resolved", "resolved|resolved at|resolved on|resolved date|date resolved|resolution date|closed|closed at|closed on|closed date|" +
		"date closed|résolu|résolue|erledigt|gelöst|resuelta|resuelto|resolvido|risolto|opgelost|дата решения|解決日|已解决|" +
		"해결됨|rozwiązano|解决日期|解決済み|geschlossen am|fermé|last resolved|cf last resolved"},
	{"status", "status|state|état|statut|estado|stato|статус|ステータス|状态|상태|" +
		"bug status"},
	{"category", "status category"},
	{"resolution", "resolution|state reason|lösung|resolución|resolução|risoluzione|решение|解決状況|解决结果|" +
		"해결|해결책|oplossing|rozwiązanie|резолюция"},
	{"type", "issue type|work type|type|type de ticket|vorgangstyp|tipo de incidencia|tipo de item|тип задачи|課題タイプ|问题类型|" +
		"이슈 유형|tipo ticket|work item type|tracker"},
	{"priority", "priority|priorité|priorität|prioridad|prioridade|priorità|приоритет|優先度|优先级|" +
		"우선 순위"},
	{"reporter", "reporter|author|rapporteur|autor|informador|relator|автор|報告者|报告人|" +
		"보고자|created by"},
	{"assignee", "assignee|assigned to|responsable|personne assignée|bearbeiter|zugewiesene person|persona asignada|responsável|" +
		"исполнитель|担当者|经办人|" +
		"담당자|zugewiesen an|assigné à"},
	{"components", "components|component|composants|komponenten|componentes|" +
		"компоненты|コンポーネント|模块|컴포넌트|구성 요소|subsystem|area path"},
	{"labels", "labels|label|étiquettes|stichwörter|stichwort|etiquetas|" +
		"etichette|метки|ラベル|标签|레이블|tags|keywords"},
	{"versions", "fix versions|fix version|versions corrigées|lösungsversionen|versiones corregidas|" +
		"version corrigée|versions de correction|lösungsversion|versión corregida|versiones de corrección|versões corrigidas|versões de correção|" +
		"versioni di correzione|исправить в версиях|версии исправления|修正バージョン|修复的版本|修复版本|수정 버전|" +
		"fixed in version|fixed in|target version|target versions|target milestone|target release|zielversion|version cible|対象バージョン|milestone"},
	{"affects", "affects versions|affects version|affected versions|affected version|versions affectées|affecte la/les versions|betrifft versionen|versiones afectadas|" +
		"versões afetadas|затронуты версии|影響バージョン|影响版本|영향을 받는 버전"},
	{"original", "duplicate of"},
	{"related", "related to"},
	{"blockers", "blocked by"},
	{"parent", "parent key|parent|parent id|" +
		"parent task"},
	{"comments", "comment|comments|commentaire|kommentar|comentario|" +
		"commento|комментарий|コメント|评论|댓글"},
	{"url", "url|html url"},
	{"id", "issue id|work item id|" +
		"vorgangs id|id de ticket|id de la incidencia|課題id|问题id|이슈 id"},
}

// parseColumns reads pairs such as "key=Clé de ticket" for Options.Columns.
func parseColumns(pairs []string) (map[string]string, error) {
	var fields []string
	for _, known := range headings {
		fields = append(fields, known.field)
	}
	columns := map[string]string{}
	for _, pair := range pairs {
		field, heading, _ := strings.Cut(pair, "=")
		if field = strings.ToLower(field); heading == "" || !slices.Contains(fields, field) {
			return nil, fmt.Errorf("%q is not FIELD=HEADING with one of the fields %s", pair, strings.Join(fields, ", "))
		}
		columns[field] = heading
	}
	return columns, nil
}

// fold drops what varies in a name: case, accents, spaces and punctuation.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#' {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(name))
}

// columns says where each field is. Jira repeats a column for each value of a list.
type columns map[string][]int

// layout is what a header says of the rows below it.
type layout struct {
	header    []string
	product   product
	columns   columns
	relations []relationColumn
	mayBeID   bool // so a bare number is no key
}

func (l layout) isHeader() bool { return l.columns["key"] != nil && l.columns["title"] != nil }

func readHeader(header []string, chosen map[string]string) layout {
	byName := map[string][]int{}
	for at, heading := range header {
		name := fold(heading)
		byName[name] = append(byName[name], at)
	}
	l := layout{header: slices.Clone(header), product: productOf(byName), columns: columns{}}
	for _, known := range headings {
		l.columns[known.field] = firstOf(byName, known.names)
	}
	for field, names := range ownHeadings[l.product] {
		if at := firstOf(byName, names); at != nil || field == "id" {
			l.columns[field] = at
		}
	}
	// Beside "Summary", this is YouTrack's key, or else Jira's id, which nobody cites.
	if l.columns["key"] == nil {
		l.columns["key"], l.columns["id"] = l.columns["id"], nil
		l.mayBeID = byName["title"] == nil && chosen["key"] == ""
	}
	if l.product == azure { // a tree has a column of titles for each level
		for level := range 9 {
			l.columns["title"] = append(l.columns["title"], byName[fmt.Sprint("title", level+1)]...)
		}
		l.columns["body"] = slices.Concat(byName["description"], byName["reprosteps"])
	}
	for field, heading := range chosen {
		l.columns[field] = byName[fold(heading)]
	}
	l.relations = findRelations(header, l.columns)
	return l
}

// firstOf returns the columns of the first of some names that any has.
func firstOf(byName map[string][]int, names string) []int {
	for name := range strings.SplitSeq(names, "|") {
		if at := byName[fold(name)]; at != nil {
			return at
		}
	}
	return nil
}
