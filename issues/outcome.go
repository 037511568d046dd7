package issues

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Outcome is how an issue ended.
type Outcome int

// The outcomes.
const (
	Unknown  Outcome = iota // the source gave no state
	Open                    // not resolved yet
	Fixed                   // resolved by a change, or closed with no reason
	Declined                // closed as a duplicate, won't fix or the like
)

// Outcome reads the issue's status and resolution, whose names differ from site to site.
func (i *Issue) Outcome() Outcome {
	status, resolution := letters(i.Status), letters(i.Resolution)
	if isOneOf(resolution, noResolution) {
		resolution = ""
	}
	closed := i.Category == "done"
	if i.Category == "" && !isOpen(status) {
		closed = isClosed(status) || resolution != "" || !i.Resolved.IsZero() || declines(status)
	}
	switch {
	case closed && (declines(resolution) || resolution == "" && declines(status)):
		return Declined
	case closed:
		return Fixed
	case status == "" && i.Category == "":
		return Unknown
	}
	return Open
}

// IsReopened reports an open issue that the tracker says was closed before.
func (i *Issue) IsReopened() bool {
	return i.Outcome() == Open && hasAny(letters(i.Status+" "+i.Resolution), "reopen", "erneutgeöffnet", "wiedereröffnet", "rouvert", "reabiert", "reabert", "riapert", "переоткрыт", "再オープン", "重新打开")
}

// State is the resolution of an issue that has ended, or else its status.
func (i *Issue) State() string {
	if i.Resolution != "" && i.Outcome() != Open {
		return i.Resolution
	}
	return i.Status
}

// IsKnownStatus reports whether the name of a status tells, by itself, that an issue is open or has ended.
func IsKnownStatus(name string) bool {
	name = letters(name)
	return isOpen(name) || isClosed(name) || declines(name)
}

// Whole names, as letters spells them, in the languages that Jira is most used in.
const (
	openStatuses = " new active assigned confirmed unconfirmed submitted proposed backlog doing " +
		"offen neu zuerledigen inarbeit inbearbeitung ouvert ouverte nouveau àfaire encours abierta abierto porhacer tareasporhacer encurso " +
		"aberto aberta afazer emandamento aperta aperto dafare incorso открыт открыта сделать вработе " +
		"オープン 未着手 進行中 新規 开放 待办 处理中 正在进行 열림 열기 할일 해야할일 진행중 "
	closedStatuses = " verified released shipped deployed " +
		"erledigt fertig geschlossen gelöst terminé terminée fermé fermée résolu résolue fini " +
		"cerrada cerrado resuelta resuelto finalizada finalizado hecho listo concluído concluída fechado fechada resolvido feito " +
		"chiusa chiuso risolta risolto fatto completato completata gereed gesloten opgelost gotowe zamknięte rozwiązane " +
		"готово закрыт закрыта закрыто решен решена решено решенные выполнено " +
		"完了 クローズ 解決済み 解決済 終了 完成 已完成 已关闭 关闭 已解决 완료 완료됨 종료 닫힘 해결됨 "
	noResolution = " unresolved reopened open none nichterledigt unerledigt nichtgelöst ungelöst nonrésolu nonrésolue sinresolver nãoresolvido " +
		"nonrisolto irrisolto нерешен нерешено нетрешения 未解決 未解决 미해결 "
	declinedNames = " moved removed withdrawn expired inactive upstream nochangerequired "
)

func isOneOf(name, names string) bool { return name != "" && strings.Contains(names, " "+name+" ") }

func isOpen(status string) bool {
	return hasAny(status, "open", "inprogress", "todo", "notstarted", "notready", "hold", "waiting", "feedback", "needs") || isOneOf(status, openStatuses)
}

func isClosed(status string) bool {
	return hasAny(status, "closed", "resolved", "done", "fixed", "complete") && !hasAny(status, "unresolved") || isOneOf(status, closedStatuses)
}

func declines(reason string) bool {
	return strings.HasPrefix(reason, "not") || isOneOf(reason, declinedNames) || hasAny(reason, "duplica", "wont", "willnot", "cannot", "cantrepro", "invalid",
		"incomplete", "later", "abandon", "autoclosed", "informationprovided", "workaround", "worksfor", "declined",
		"rejected", "obsolete", "outofdate", "stale", "cancel", "hold", "needsmore", "bydesign", "asdesigned",
		"supersede", "feedback", "answered", "deferred", "unreproducible", "unabletorepro") ||
		!isASCII(reason) && hasAny(reason, "unvollständig", "rejeté", "nosehará", "nosesolucionará", "nãoserá", "nãovai", "nãoépossível", "nonverrà", "nonsarà",
			"дублик", "небудет", "невоспроизв", "отклон", "отмен", "重複", "しない", "再現", "却下", "重复", "不修复", "不予", "不做", "无法", "被否决",
			"중복", "않음", "안함", "재현", "거부") ||
		hasAny(reason, "duplikat", "nicht", "abgelehnt", "abgewiesen", "doublon", "neserapas", "impossib", "nosepuede", "rechazad")
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

func hasAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// letters makes "Won't Fix", "WONTFIX" and "wont_fix" one spelling.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r > 0x7f && r != '’' {
			return r
		}
		return -1
	}, strings.ToLower(norm.NFKC.String(name)))
}
