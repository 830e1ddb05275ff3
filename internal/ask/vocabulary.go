package ask

// A sense is a set of the things that a word can mean to the rules for chores.
type sense uint64

const (
	add sense = 1 << iota
	update
	remove
	fix
	run
	look
	address
	review
	goBack
	forget

	negation
	doubt // a negation that states or asks, and so forbids nothing
	question
	joint // what stands between two clauses
	fails
	opinion

	commit
	push
	rebase
	pull // request
	branch
	trunk
	change
	comment
	reviewer
	summary
	changelog
	docs
	notes // the agent's standing instructions
	issue
	todo
	lint
	test
	ci
	build
	release
	screenshot

	verbs = add | update | remove | fix | run | look | address | goBack | forget
	// handsOver is the chores for which a person may want to be asked first.
	handsOver = commit | push | pull
)

// A meaning is what is kept of a word. Synonyms share their term. A word that
// the vocabulary lacks has no sense, and filler has the zero meaning.
type meaning struct {
	term  string
	sense sense
}

// An entry lists the words that have one meaning, between spaces.
type entry struct {
	meaning
	words    string // whole; accents do not matter
	roots    string // the starts of words that inflect
	unspaced string // found anywhere in a script without spaces
}

// The vocabulary is of software work in general, and of no project. It holds
// only constants, so it costs nothing until [lookup] first indexes it. A word
// that is listed twice has its later meaning.
var vocabulary = [...]entry{
	{meaning{"add", add},
		"add adding create creating write writing make open raise file log record post submit generate put " +
			"crea crear abre abrir anade agrega escribe haz cree creer ouvre ajoute ecris fais erstelle erstellen schreibe schreib hinzufugen mach crie criar abra adicione adiciona faca",
		"созда добав напиш сдела откро завед створ дода",
		"创建 新建 添加 增加 补充 建立 新增 写 作成 作って 追加 書いて 追記 생성 만들 추가 작성"},
	{meaning{"update", update},
		"update updating updated refresh bump revise actualiza actualizar jour actualise aktualisiere aktualisieren atualize atualiza atualizar aggiorna",
		"обнов онов актуализ", "更新 업데이트 갱신"},
	{meaning{"remove", remove}, "remove delete drop removing elimina borra supprime entferne losche remova", "удал убер видал", "删除 删掉 去掉 移除 削除 消して 삭제 제거"},
	{meaning{"fix", fix},
		"fix fixing repair solve arregla corrige corregir repare behebe beheben korrigiere corrija conserta",
		"исправ почин поправ пофикс виправ", "修复 修正 修一下 直して 수정 고쳐"},
	{meaning{"run", run}, "run rerun running execute ejecuta corre lance fuhre ausfuhren rode", "запуст прогон", "运行 执行 跑 実行 走らせ 실행 돌려"},
	{meaning{"look", look}, "look check see read evaluate revisa mira regarde verifie prufe schau verifique veja", "посмотр провер глян", "检查 查看 看看 看 確認 見て 확인"},
	{meaning{"address", address},
		"address addressing addressed handle deal resolve respond reply answer tackle atiende resuelve responde traite reponds bearbeite resolva",
		"ответ разбер обработ", "处理 解决 回复 対応 解消 반영 해결 처리"},
	{meaning{"review", review}, "review reviews reviewing revision revue revisao", "ревью", "审查 评审 审核 レビュー 리뷰"},
	{meaning{"back", goBack}, "back switch checkout return vuelve retourne zuruck volte", "верни переключ", "切回 切换 回到 戻って 돌아"},
	{meaning{"", forget}, "forget forgot olvides oublie vergiss esqueca", "забуд забыл", "忘 잊"},

	{meaning{"not", negation},
		"not no dont never without stop avoid skip hold nunca sin pas jamais sans nicht kein keine nie ohne nao sem non не нельзя без никогда",
		"", "不要 不用 别 勿 暂不 先不 不 ないで しない 禁止 하지 말고 마세요"},
	{meaning{"not", doubt}, "doesnt isnt arent shouldnt cant cannot wont wouldnt", "", ""},
	{meaning{"", question}, "why how what whats which where who whether porque pourquoi warum wie почему зачем как", "", "为什么 怎么 什么 なぜ どうして 왜"},
	{meaning{"", joint}, "and then but also plus afterwards y luego pero et puis mais und dann aber depois и потом затем но", "", "然后 并且 并 但是 そして してから 그리고"},
	{meaning{"fail", fails},
		"fail fails failed failing failure failures broken broke red error errors warning warnings complains complaining flaky " +
			"falla fallan fallando errores echoue echouent erreur erreurs fehl fehler fehlgeschlagen falha falhando falhou erro erros",
		"пада упал ошибк слома ругает пада помилк", "失败 失敗 报错 错误 挂了 不通过 没过 エラー 落ち 실패 에러 오류"},
	{meaning{"think", opinion},
		"think thoughts opinion suggestion suggestions suggest recommend recommendation recommendations opinas piensas penses denkst meinst acha",
		"дума мнени", "觉得 意见呢 思う 思い 생각"},

	{meaning{"commit", commit},
		"commit commits committing recommit commitea commitear committen commite commitar commita",
		"коммит закоммит комит закомит коміт закоміт", "提交 コミット 커밋"},
	{meaning{"push", push}, "push pushing pushea pousse pushe pushen", "запуш пуш", "推送 プッシュ 푸시"},
	{meaning{"rebase", rebase}, "rebase conflict conflicts conflicto conflictos conflit conflits konflikt konflikte conflito conflitos", //nolint:misspell // Spanish
		"ребейз конфликт", "冲突 变基 リベース コンフリクト 충돌"},
	{meaning{"pr", pull}, "pr prs mr pullrequest пр", "пулреквест пуллреквест", "合并请求 拉取请求 プルリクエスト プルリク"},
	{meaning{"branch", branch}, "branch rama branche", "ветк гілк", "分支 ブランチ 브랜치"},
	{meaning{"main", trunk}, "main master trunk", "", ""},
	{meaning{"change", change},
		"change changes diff code work uncommitted cambios modifications changements anderungen alteracoes mudancas",
		"изменени правк", "更改 改动 修改 代码 変更 변경사항 변경"},
	{meaning{"comment", comment},
		"comment comments feedback findings remarks nits comentario comentarios commentaire commentaires kommentar kommentare commenti",
		"коммент замечани комент", "评论 意见 反馈 コメント 指摘 코멘트 댓글 피드백"},
	{meaning{"reviewer", reviewer}, "reviewer reviewers coderabbit coderabbitai copilot greptile bugbot sourcery qodo", "", ""},
	{meaning{"summary", summary}, "description desc title body summary message messages descripción beschreibung descricao", "описани", "描述 説明 メッセージ 설명 메시지"},
	{meaning{"changelog", changelog}, "changelog changelogs changeset releasenotes", "чейнджлог ченджлог", "更新日志 变更日志 変更履歴 チェンジログ 변경로그"},
	{meaning{"docs", docs}, "docs doc documentation readme documentación doku dokumentation documentacao", "документац ридми", "文档 文檔 ドキュメント 문서"},
	{meaning{"notes", notes}, "learning learnings memories", "", ""},
	{meaning{"issue", issue}, "issue issues ticket tickets", "тикет ишью", "工单 イシュー 이슈"},
	{meaning{"todo", todo}, "todo todos backlog", "", "待办"},
	{meaning{"lint", lint},
		"lint lints linter linters linting golangci staticcheck gofmt ruff flake8 clippy rustfmt rubocop biome prettier phpstan psalm phpcs " +
			"detekt checkstyle spotless spotbugs swiftformat credo dialyzer shellcheck cppcheck typecheck tsc mypy pyright",
		"линт", "リント 린트"},
	{meaning{"test", test}, "test tests e2e specs pytest vitest jest prueba pruebas teste testes", "тест", "测试 測試 テスト 테스트"},
	{meaning{"ci", ci}, "ci checks gha", "пайплайн", "流水线"},
	{meaning{"build", build}, "build builds compile compilation compilación", "сборк билд", "构建 编译 ビルド 빌드"},
	{meaning{"release", release}, "release publish", "релиз", "发布 リリース 릴리스"},
	{meaning{"deploy", release}, "deploy redeploy despliega", "деплой задеплой", "部署 デプロイ 배포"},
	{meaning{"merge", release}, "merge", "смерж мерж", "合并 マージ 머지"},
	{meaning{"screenshot", screenshot}, "screenshot screenshots", "", ""},
	{meaning{term: "use"}, "use using", "", ""},

	// Grammar and politeness.
	{meaning{}, "a an the this that these those it its them they their there theres here i im ive id ill me my we were weve us our you youre your u ur " +
		"is are was be been being am do does did didnt havent done doing have has had can could would should will shall may might must need needs want wanna " +
		"to of in on at for from with by as into onto about up out over or if so than too very just only still again yet now already first once when after before " +
		"new all any some each every everything anything something thing things one more most other both same such well really maybe actually currently current latest recent " +
		"please pls plz kindly let lets take get got give try sure ensure help like seem seems thats git github gh etc " +
		"el la los las un una unos de del al en con por para que se lo le les mi es esta estan esto este ahora favor puedes todavia aun hagas " +
		"une du des au aux ce cette ces est sont il je tu vous ne sur dans pour avec stp svp plait te encore mets " +
		"der die das den dem ein eine einen ist sind ich bitte noch jetzt mal zu mit auf fur im von kannst " +
		"o os um uma da dos na em com agora ainda " +
		"в на с по к из у о а же ли бы это этот все еще пока уже я ты мы пожалуйста надо нужно можешь теперь сейчас опять снова",
		"", "请 帮我 一下 现在 这个 这些 那个 所有 先 再 又 把 的 了 吧 吗 呢 和 我 你 下さい お願い 全部 해주세요 해줘 주세요 줘 좀 아직 을 를"},
	// Steering, which means nothing without the turn before it.
	{meaning{}, "yes yeah yea ye yep yup ok okay oki alright right correct exactly indeed agree agreed fine good great perfect nice cool awesome excellent " +
		"thanks thank thx ty sorry hi hello hey hmm oh ah nope nah lgtm sounds looks works sense makes better best " +
		"phase know continue proceed go going ahead resume next keep carry start begin retry wait apply implement confirm approve accept follow ready " +
		"option options step item way second third two three last remaining rest left off " +
		"si vale claro dale gracias continua sigue adelante perfecto bueno bien muchas oui merci daccord vas parfait continuez beaucoup " +
		"ja nein danke weiter genau gut passt vielen dank sim obrigado obrigada pode prossiga grazie avanti va bene tak dalej dzieki evet tamam devam " +
		"да нет ок окей ага хорошо отлично спасибо большое давай дальше далее верно так дякую далі نعم شكرا تابع हाँ ठीक है धन्यवाद ναι ευχαριστώ",
		"продолж продовж",
		"好的 好 是的 对的 可以 继续 繼續 谢谢 謝謝 没问题 确认 开始 同意 嗯 行 続けて 続行 進めて 了解 大丈夫 네 응 계속 진행 감사합니다 고마워 좋아요 좋아 ใช่ ขอบคุณ ครับ ค่ะ ต่อเลย"},
}
