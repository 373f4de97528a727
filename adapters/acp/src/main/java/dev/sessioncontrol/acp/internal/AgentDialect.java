package dev.sessioncontrol.acp.internal;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.process.RpcDialect;
import dev.sessioncontrol.support.internal.process.RpcProgram;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The protocol as one agent speaks it, whose variables may hold secrets. */
final class AgentDialect implements RpcDialect {
  /** A shorter value, such as {@code true}, is no secret, and would be found in any text. */
  private static final int SHORTEST_SECRET = 8;

  /** A text that gives a variable's value away. */
  private record Secret(String variable, String text) {}

  /** The longest come first, since one may hold another. */
  private final List<Secret> secrets;

  AgentDialect(Agent agent) {
    this.secrets =
        agent.variables().entrySet().stream()
            .flatMap(
                variable ->
                    forms(variable.getValue()).map(form -> new Secret(variable.getKey(), form)))
            .sorted(Comparator.comparingInt(secret -> -secret.text().length()))
            .toList();
  }

  /** An agent may trim a value, repeat one of its lines, or log either as JSON. */
  private static Stream<String> forms(String value) {
    return Stream.concat(Stream.of(value), value.lines())
        .map(String::strip)
        .filter(form -> form.length() >= SHORTEST_SECRET)
        .flatMap(form -> Stream.of(form, asInJson(form)))
        .distinct();
  }

  private static String asInJson(String text) {
    return new String(JsonStringEncoder.getInstance().quoteAsString(text));
  }

  @Override
  public JsonNode greet(RpcProgram program, Deadline deadline) {
    return AcpAgent.DIALECT.greet(program, deadline);
  }

  /** Puts the name of a variable wherever the words repeat its value. */
  @Override
  public String withoutSecrets(String words) {
    String safe = words;
    for (Secret secret : secrets) {
      safe = safe.replace(secret.text(), "$" + secret.variable());
    }
    return safe;
  }
}
