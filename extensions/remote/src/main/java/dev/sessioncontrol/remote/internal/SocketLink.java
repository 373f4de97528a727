package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.host.internal.files.Frames;
import dev.sessioncontrol.host.internal.files.UnixSockets;
import dev.sessioncontrol.json.internal.JsonObject;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** JSON-RPC on a Unix socket. Each request has its own connection, so none is ever found stale. */
public record SocketLink(Path socket) implements Link {
  private static final long ID = 1;

  @Override
  public void carry(Exchange exchange) throws IOException, LinkFailure {
    SocketChannel channel = UnixSockets.open();
    exchange.closing(channel);
    channel.connect(UnixDomainSocketAddress.of(socket));
    if (!exchange.maySend()) {
      return;
    }
    Channels.newOutputStream(channel).write(exchange.rpcFrame(ID));
    byte[] frame =
        new Frames(Channels.newInputStream(channel))
            .next(() -> exchange.answerLimit)
            .filter(line -> line[line.length - 1] == '\n')
            .orElseThrow(() -> LinkFailure.lost("it closed the connection before it had answered"));
    JsonObject reply = Exchange.reply(frame);
    // A refusal that comes before the request is read has no id.
    boolean ours =
        reply.optionalLong("id").map(id -> id == ID).orElse(reply.value("error").isPresent());
    if (!ours) {
      throw LinkFailure.rubbish("it answers another request");
    }
    exchange.settle(reply);
  }
}
