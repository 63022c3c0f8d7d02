package dev.penstock.service.api.server;

import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;

/** The endpoints for Prometheus metrics, and for liveness and readiness probes. */
@Controller
final class ProbeController {
    static final String METRICS = "/metrics";
    static final String LIVENESS = "/health/liveness";
    static final String READINESS = "/health/readiness";

    private static final String UP = "{\"status\":\"UP\"}";
    private static final String DOWN = "{\"status\":\"DOWN\"}";

    private final ApiServices services;

    ProbeController(ApiServices services) {
        this.services = services;
    }

    @Get(value = METRICS, produces = "*/*")
    @ExecuteOn(TaskExecutors.IO)
    HttpResponse<String> metrics() {
        return HttpResponse.ok(services.metrics().get()).contentType("text/plain; version=0.0.4; charset=utf-8");
    }

    @Get(LIVENESS)
    String liveness() {
        return UP;
    }

    @Get(READINESS)
    @ExecuteOn(TaskExecutors.IO)
    HttpResponse<String> readiness() {
        return services.ready().getAsBoolean()
                ? HttpResponse.ok(UP)
                : HttpResponse.<String>status(HttpStatus.SERVICE_UNAVAILABLE).body(DOWN);
    }
}
