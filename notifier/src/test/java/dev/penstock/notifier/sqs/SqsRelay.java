package dev.penstock.notifier.sqs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands before an SQS server and fails the last entry of each batch delete, as AWS may, under a status of 200. */
final class SqsRelay implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final URI server;
    private final HttpServer relay;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private volatile boolean failingDeletes = true;

    SqsRelay(URI server) throws IOException {
        this.server = server;
        relay = HttpServer.create(new InetSocketAddress(InetAddress.getAllByName(server.getHost())[0], 0), 0);
        relay.setExecutor(threads);
        relay.createContext("/", this::handle);
        relay.start();
    }

    URI endpoint() {
        return URI.create(
                "http://" + server.getHost() + ":" + relay.getAddress().getPort());
    }

    void recover() {
        failingDeletes = false;
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String action = exchange.getRequestHeaders().getFirst("X-Amz-Target");
            JsonNode request = JSON.readTree(exchange.getRequestBody());
            JsonNode answer = failingDeletes && action.endsWith("DeleteMessageBatch")
                    ? deleteAllButLast(action, request)
                    : forward(action, request);
            byte[] body = JSON.writeValueAsBytes(answer);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private JsonNode deleteAllButLast(String action, JsonNode request) throws IOException, InterruptedException {
        ArrayNode entries = (ArrayNode) request.get("Entries");
        JsonNode last = entries.remove(entries.size() - 1);
        ObjectNode answer = entries.isEmpty() ? JSON.createObjectNode() : (ObjectNode) forward(action, request);
        answer.putArray("Failed")
                .addObject()
                .put("Id", last.get("Id").asText())
                .put("Code", "InternalError")
                .put("SenderFault", false);
        return answer;
    }

    private JsonNode forward(String action, JsonNode body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(server)
                .header("X-Amz-Target", action)
                .header("Content-Type", "application/x-amz-json-1.0")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                .build();
        return JSON.readTree(
                client.send(request, HttpResponse.BodyHandlers.ofString()).body());
    }

    @Override
    public void close() {
        relay.stop(0);
        threads.shutdownNow();
    }
}
