package dev.sessioncontrol.opencoderuns.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The log of a run on OpenCode 2, which has no driver to write one: what a driver would have put
 * out, made from the conversation. It remembers how far it has read.
 */
final class MessageLog {
  private static final int PAGE = 20;

  private final RunsClient2 client;
  private final HttpCall messages;
  private final Consumer<String> lines;
  private HttpCall page;
  private int doneOfPage;

  MessageLog(RunsClient2 client, String id, Consumer<String> lines) {
    this.client = client;
    this.messages = OpenCodeRoutes.apiMessages(id, PAGE);
    this.lines = lines;
    this.page = messages.withQuery("order", "asc");
  }

  /** Reads up to the reply that the model is still writing. */
  void readFinished(Supplier<Deadline> step) {
    readUntil(MessageLog::isUnfinished, step);
  }

  void readRest(Supplier<Deadline> step) {
    readUntil(message -> false, step);
  }

  private void readUntil(Predicate<JsonNode> mustWait, Supplier<Deadline> step) {
    while (true) {
      JsonNode reply = client.read(page, step.get());
      List<JsonNode> found = client.data(reply).toList();
      for (; doneOfPage < found.size(); doneOfPage++) {
        JsonNode message = found.get(doneOfPage);
        if (mustWait.test(message)) {
          return;
        }
        textOf(message).flatMap(String::lines).forEach(lines);
      }
      if (found.size() < PAGE) {
        return;
      }
      page = messages.withQuery("cursor", reply.at("/cursor/next").asText());
      doneOfPage = 0;
    }
  }

  private static boolean isUnfinished(JsonNode message) {
    return message.path("type").asText().equals("assistant")
        && !message.at("/time/completed").isNumber();
  }

  private static Stream<String> textOf(JsonNode message) {
    return switch (message.path("type").asText()) {
      case "user" -> message.path("text").asText().lines().map(line -> "> " + line);
      case "assistant" -> message.path("content").valueStream().map(MessageLog::textOfPart);
      case "idle" ->
          Stream.ofNullable(Json.text(message.at("/error/message"))).map(why -> "Error: " + why);
      default -> Stream.empty();
    };
  }

  private static String textOfPart(JsonNode part) {
    return switch (part.path("type").asText()) {
      case "text" -> part.path("text").asText();
      case "tool" ->
          "%s %s: %s"
              .formatted(
                  part.path("name").asText(),
                  Text.excerpt(part.at("/state/input").toString()),
                  part.at("/state/status").asText());
      default -> "";
    };
  }
}
