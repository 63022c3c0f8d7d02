<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0} - %msg%n</pattern>
    </encoder>
  </appender>

  <!-- The servers complain about the very faults that tests cause on purpose. -->
  <logger name="org.gaul" level="OFF"/>
  <logger name="org.eclipse.jetty" level="OFF"/>
  <logger name="org.elasticmq" level="OFF"/>
  <logger name="org.apache.pekko" level="OFF"/>
  <logger name="kafka" level="OFF"/>
  <logger name="state.change.logger" level="OFF"/>
  <logger name="org.apache.kafka" level="OFF"/>
  <logger name="io.zonky" level="ERROR"/>

  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
