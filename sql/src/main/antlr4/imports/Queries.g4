// Queries, expressions and names.
parser grammar Queries;

query: (WITH RECURSIVE? namedQuery (',' namedQuery)*)? union orderBy? rowLimit?;
namedQuery: identifier columnNames? AS '(' query ')';

union: intersection (unionOperator intersection)*;
unionOperator: UNION (ALL | DISTINCT)? | EXCEPT | MINUS;
intersection: queryTerm (INTERSECT queryTerm)*;
queryTerm: select | values | '(' query ')';

select
    : SELECT (DISTINCT | ALL)? (TOP top=NUMBER)? selectItem (',' selectItem)*
      (FROM relation (',' relation)*)?
      (WHERE where=expression)?
      (GROUP BY (groupByAll=ALL | grouping (',' grouping)*))?
      (HAVING having=expression)?
      (QUALIFY qualify=expression)?
    ;
selectItem: (name '.')? '*' | expression alias?;
grouping: (ROLLUP | CUBE) '(' expressions ')' | expression;
values: VALUES '(' expressions ')' (',' '(' expressions ')')*;

orderBy: ORDER BY sortKey (',' sortKey)*;
sortKey: expression (ASC | DESC)? (NULLS (FIRST | LAST))?;
rowLimit
    : LIMIT (count=NUMBER | NULL) (OFFSET (skipped=NUMBER | NULL))?
    | OFFSET skipped=NUMBER (ROW | ROWS)?
    | (OFFSET skipped=NUMBER (ROW | ROWS)?)? FETCH (FIRST | NEXT)? count=NUMBER (ROW | ROWS)? ONLY?
    ;

relation: source join*;
join
    : CROSS JOIN source
    | NATURAL joinKind? JOIN source
    | joinKind? JOIN source (ON expression | USING columnNames)?
    ;
joinKind: INNER | (LEFT | RIGHT | FULL) OUTER?;
source: (name | '(' query ')' | values) (alias columnNames?)? | '(' relation ')';

expressions: expression (',' expression)*;
expression
    : value predicate?                              # test
    | NOT expression                                # negation
    | left=expression AND right=expression          # conjunction
    | left=expression OR right=expression           # disjunction
    ;

predicate
    : operator=('=' | NOT_EQUAL | '<' | '<=' | '>' | '>=') value        # comparison
    | NOT? BETWEEN low=value AND high=value                             # between
    | NOT? IN '(' (query | expressions) ')'                             # in
    | NOT? (LIKE | ILIKE) value (ESCAPE string)?                        # like
    | IS NOT? NULL                                                      # isNull
    | IS NOT? DISTINCT FROM value                                       # isDistinct
    ;

value
    : primary                                                           # primaryValue
    | value '::' typeName                                               # shortCast
    | operator=('+' | '-') value                                        # signed
    | left=value operator=('*' | '/' | '%') right=value                 # binary
    | left=value operator=('+' | '-') right=value                       # binary
    | left=value operator='||' right=value                              # binary
    ;

primary
    : NULL                                                              # nullLiteral
    | (TRUE | FALSE)                                                    # booleanLiteral
    | NUMBER                                                            # numberLiteral
    | string                                                            # textLiteral
    | HEX_STRING                                                        # binaryLiteral
    | type=(DATED_TYPE | TIME) string                                   # typedLiteral
    | INTERVAL string TIME_UNIT?                                        # interval
    | CASE subject=expression? when+ (ELSE otherwise=expression)? END   # caseOf
    | (CAST | TRY_CAST) '(' expression AS typeName ')'                  # cast
    | EXTRACT '(' (identifier | string) FROM expression ')'             # extract
    | POSITION '(' value IN value ')'                                   # positionIn
    | CLOCK ('(' expressions? ')')?                                     # clock
    | EXISTS '(' query ')'                                              # exists
    | '(' query ')'                                                     # subquery
    | '(' expression ')'                                                # parenthesized
    | identifier '(' ('*' | (DISTINCT | ALL)? expressions nullTreatment?)? ')'
      (WITHIN GROUP '(' orderBy ')')? nullTreatment? window?            # call
    | identifier ('.' identifier)*                                      # column
    ;

when: WHEN condition=expression THEN result=expression;
nullTreatment: (IGNORE | RESPECT) NULLS;
window: OVER '(' (PARTITION BY expressions)? orderBy? frame? ')';
frame: (ROWS | RANGE) (frameBound | BETWEEN frameBound AND frameBound);
frameBound: CURRENT ROW | (UNBOUNDED | value) (PRECEDING | FOLLOWING);

typeName
    : identifier (words+=PRECISION | words+=VARYING)? ('(' NUMBER (',' NUMBER)* ')')?
      ((words+=WITH words+=LOCAL? | words+=WITHOUT) words+=TIME words+=ZONE)?
    ;

string: STRING | RAW_STRING;
name: identifier ('.' identifier)*;
columnNames: '(' identifier (',' identifier)* ')';
alias: AS identifier | bareAlias;

// These words may start the next clause, so as an alias they need AS.
identifier
    : bareAlias
    | CROSS | EXCEPT | FETCH | FULL | INNER | JOIN | LEFT | LIMIT | NATURAL | OFFSET | RIGHT | USING
    ;

bareAlias
    : WORD | QUOTED_WORD | DATED_TYPE | TIME_UNIT
    | ASC | COPY | CUBE | DATABASE | DESC | END | ESCAPE | EXTRACT | FILE | FIRST | FORMAT | IF | IGNORE | INTERVAL
    | LAST | LOADS | LOCAL | NEXT | NULLS | ONLY | OUTER | OVER | PARTITION | PIPE | POSITION | PRECEDING
    | PRECISION | RANGE | RECURSIVE | REPLACE | RESPECT | ROLLUP | SCHEMA | SEGMENTS | SHOW | STAGE | TIME | TOP
    | MESSAGES | UNBOUNDED | UNREADABLE | USE | VARYING | WITHIN | WITHOUT | ZONE
    ;
