// Statements. Scripts are cut at semicolons before they get here.
parser grammar StatementParser;

options { tokenVocab = SqlLexer; }

import Queries;

wholeStatement: statement EOF;
wholeOptions: optionList EOF;
wholeName: name EOF;

statement
    : create DATABASE newName optionList                                                    # createDatabase
    | create SCHEMA newName optionList                                                      # createSchema
    | create STAGE newName optionList                                                       # createStage
    | create FILE FORMAT newName optionList                                                 # createFileFormat
    | create TABLE newName '(' columnDefinition (',' columnDefinition)* ')' optionList      # createTable
    | create PIPE newName optionList AS (copy | '(' copy ')')                               # createPipe
    | USE (DATABASE | SCHEMA)? name                                                         # use
    | copy                                                                                  # copyStatement
    | query                                                                                 # queryStatement
    | SHOW LOADS (IN (TABLE table=name | PIPE pipe=name))? (LIMIT count=NUMBER)?            # showLoads
    | SHOW SEGMENTS IN TABLE name                                                           # showSegments
    | SHOW UNREADABLE MESSAGES (LIMIT count=NUMBER)?                                        # showUnreadableMessages
    ;

create: CREATE (OR REPLACE)?;
newName: (IF NOT EXISTS)? name;
columnDefinition: identifier typeName (NOT? NULL)?;

copy: COPY INTO name columnNames? FROM stagePath optionList;
stagePath: STAGE_PATH | string;

optionList: (option ','?)*;
option: identifier '=' optionValue;
optionValue
    : string                                        # textValue
    | name                                          # nameValue
    | (TRUE | FALSE | NULL)                         # keywordValue
    | '-'? NUMBER                                   # numeralValue
    | '(' (optionValue (',' optionValue)*)? ')'     # listValue
    | '(' (option ','?)+ ')'                        # nestedValue
    ;
