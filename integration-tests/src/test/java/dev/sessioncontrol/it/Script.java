package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/**
 * What a mock model replies, chosen by words in the newest message of a request. That also tells a
 * turn from the requests that a harness makes on the side, such as for a title.
 */
final class Script {
  /**
   * The usage that goes with a scripted reply, unless a ledger is kept. The input includes what was
   * cached.
   */
  static final int INPUT = 110;

  static final int CACHED = 10;

  /** The output includes the reasoning. */
  static final int OUTPUT = 25;

  static final int REASONING = 5;

  static final Ledger.Usage USAGE = new Ledger.Usage(INPUT, CACHED, OUTPUT, REASONING);

  /** A call of a tool, with its arguments as JSON. */
  record Call(String tool, String arguments) {}

  /** Reasoning, then text, then calls. Each may be empty. */
  record Reply(String reasoning, String text, List<Call> calls) {
    static Reply text(String text) {
      return new Reply("", text, List.of());
    }

    Reply thinking(String thought) {
      return new Reply(thought, text, calls);
    }

    Reply calling(String tool, String arguments) {
      return new Reply(
          reasoning,
          text,
          Stream.concat(calls.stream(), Stream.of(new Call(tool, arguments))).toList());
    }
  }

  private final Deque<Map.Entry<String, Reply>> rules = new ConcurrentLinkedDeque<>();

  /** Adds a rule, which wins over the earlier ones. */
  Script when(String words, Reply reply) {
    rules.push(Map.entry(words, reply));
    return this;
  }

  /** Returns the reply to a message. One that calls a tool is given only if that is on offer. */
  Optional<Reply> replyTo(JsonNode newestMessage, JsonNode tools) {
    List<String> offered = tools.findValuesAsText("name");
    return rules.stream()
        .filter(rule -> newestMessage.toString().contains(rule.getKey()))
        .map(Map.Entry::getValue)
        .filter(reply -> reply.calls().stream().map(Call::tool).allMatch(offered::contains))
        .findFirst();
  }
}
