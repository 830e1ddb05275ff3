package secret

// shellWords are the words of the messages of bash, zsh and dash.
const shellWords = " " +
	"a ambiguous argument assignment bad c cd command context denied directory end eof error eval event export file for found " +
	"identifier in is line list long looking matches matching name near no not of operand option or parse pattern permission " +
	"redirect source substitution such syntax this token too unbound unexpected unmatched valid variable while "

// errorWords are the words with which programs say why they could not get a secret.
const errorWords = " " +
	"a access accessing account accounts action active add address again all allowed already ambiguous an and any api app " +
	"application are argument arguments assignment assume at auth authenticate authenticated authentication authorization " +
	"authorized available aws az bad be because been before by c call called calling can cannot cd character check choice cli " +
	"client cloud cluster code com command config configuration configure configured connect connecting connection contains " +
	"context copy could couldn create credential credentials current currently daemon data deadline decode decrypt decryption " +
	"default defined denied desktop determine dial did directory do docker does doesn don either empty end endpoint env " +
	"environment eof error eval event exceeded exception exist exists expected expired export failed failure fatal fetch file " +
	"find flag following for forbidden format formatted found from gcloud get getting gh github given grant has have help " +
	"host http https id identifier identity if in included index init input instructions invalid is isn it item iterate json " +
	"key keychain keyring line list literal load loading localhost locate locked log logged login long longer looking making " +
	"manager matches matching may message missing must name namespace near need needs network new next no not null number " +
	"numeric oauth object obtain occurred of on one open operand operation option or otherwise out output outputs over " +
	"parameter parse parsing password path pattern perform permission please poorly port problem profile project provide " +
	"provided re reach read reading reauthentication redirect refresh refreshing refused region registry request requested " +
	"required requires rerun resolve resource response retrieve retrieving returned right run running s sealed search sec " +
	"secret secrets security see selected server service session set setup sign signature signed signin sock source specified " +
	"specify sso state status store string subscription substitution such syntax t tcp that the there this timed timeout to " +
	"token tokens too try type unable unauthenticated unauthorized unavailable unbound unexpected unix unknown unlock " +
	"unmatched unrecognized url usage use user using valid validation value var variable vault verify version was we were " +
	"when while whitespaces with you your "
