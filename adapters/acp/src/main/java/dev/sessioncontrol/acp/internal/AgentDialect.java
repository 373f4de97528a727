package dev.sessioncontrol.acp.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.process.RpcDialect;
import dev.sessioncontrol.support.internal.process.RpcProgram;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The protocol as one agent speaks it, whose variables may hold secrets. */
final class AgentDialect implements RpcDialect {
  /** A shorter value, such as {@code true}, is no secret, and would be found in any text. */
  private static final int SHORTEST_SECRET = 8;

  /** The longest come first, since one may hold another. */
  private final List<Map.Entry<String, String>> secrets;

  AgentDialect(Agent agent) {
    this.secrets =
        agent.variables().entrySet().stream()
            .filter(variable -> variable.getValue().length() >= SHORTEST_SECRET)
            .sorted(Comparator.comparingInt(variable -> -variable.getValue().length()))
            .toList();
  }

  @Override
  public JsonNode greet(RpcProgram program, Deadline deadline) {
    return AcpAgent.DIALECT.greet(program, deadline);
  }

  /** Puts the name of a variable wherever the words repeat its value. */
  @Override
  public String withoutSecrets(String words) {
    String safe = words;
    for (Map.Entry<String, String> secret : secrets) {
      safe = safe.replace(secret.getValue(), "$" + secret.getKey());
    }
    return safe;
  }
}
