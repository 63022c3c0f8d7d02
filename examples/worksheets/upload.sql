CREATE OR REPLACE DATABASE uploads;
CREATE OR REPLACE STAGE inbox;

PUT file://local/stations.csv @inbox;
PUT file://local/*.json @inbox/json;
LIST @inbox;

CREATE OR REPLACE TABLE stations (id INT AUTOINCREMENT, name VARCHAR, city VARCHAR, open BOOLEAN DEFAULT TRUE);
COPY INTO stations (name, city) FROM @inbox/stations.csv.gz FILE_FORMAT = (TYPE = CSV SKIP_HEADER = 1);

CREATE OR REPLACE TABLE docks (v VARIANT);
COPY INTO docks FROM @inbox/json FILE_FORMAT = (TYPE = JSON);

SELECT s.id, s.name, s.open, COUNT_IF(dock.value:free::BOOLEAN) AS free
FROM docks d JOIN stations s ON s.name = d.v:station::STRING, LATERAL FLATTEN(input => d.v:docks) dock
GROUP BY ALL
ORDER BY s.id;
