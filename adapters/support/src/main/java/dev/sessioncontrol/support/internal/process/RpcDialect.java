package dev.sessioncontrol.support.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.spi.Deadline;

/** What one program's JSON-RPC has that another's has not. */
public interface RpcDialect {
  /** Makes the handshake, and returns what the program said of itself. */
  JsonNode greet(RpcProgram program, Deadline deadline);

  default Framing framing() {
    return Framing.LINES;
  }

  /** Returns what a reply's error means. */
  default Reason reasonFor(JsonNode error) {
    return Reason.DOOR_FAILED;
  }

  /** Returns the program's words without the secrets that they repeat. */
  default String withoutSecrets(String words) {
    return words;
  }
}
