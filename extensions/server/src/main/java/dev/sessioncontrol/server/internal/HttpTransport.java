package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.RequestJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.HttpService;
import org.apache.hc.core5.http.impl.io.SocketHolder;
import org.apache.hc.core5.http.io.HttpServerRequestHandler;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.protocol.DefaultHttpProcessor;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.ResponseContent;
import org.jspecify.annotations.Nullable;

/** The method table over HTTP/1.1, which HttpCore's {@link HttpService} speaks. */
public record HttpTransport(MethodTable table, HttpGate gate) implements Acceptor.Transport {
  private static final Http1Config HEAD_LIMITS =
      Http1Config.custom().setMaxLineLength(16 * 1024).setMaxHeaderCount(100).build();

  @Override
  public void serve(Peer peer) throws IOException {
    HeadMeter input = new HeadMeter(peer.input());
    HttpService service =
        new HttpService(
            new DefaultHttpProcessor(ResponseContent.INSTANCE),
            (request, reply, context) ->
                reply.submitResponse(answer(peer, input, request, reply))) {
          @Override
          protected void handleException(HttpException malformed, ClassicHttpResponse response) {
            Failure failure = unreadable(peer);
            fill(peer, response, failure.status(), failure.forHttp());
          }
        };
    try {
      service.handleRequest(connection(peer, input), HttpCoreContext.create());
    } catch (HttpException e) {
      throw new IOException(e);
    }
  }

  private ClassicHttpResponse answer(
      Peer peer,
      HeadMeter input,
      ClassicHttpRequest request,
      HttpServerRequestHandler.ResponseTrigger reply)
      throws IOException, HttpException {
    HttpEntity entity = request.getEntity();
    // Otherwise the service would read all of a refused body before it let the refusal out.
    request.setEntity(null);
    ClassicHttpResponse response = new BasicClassicHttpResponse(200);
    try {
      RoutedRequest call;
      byte[] body;
      try {
        gate.check(request);
        peer.admit();
        call = RoutedRequest.route(table, request.getMethod(), request.getPath());
        if (entity != null && entity.getContentLength() > RequestJson.MAX_BYTES) {
          throw Failure.tooLarge();
        }
        if (request.containsHeader("Expect")) {
          reply.sendInformation(new BasicClassicHttpResponse(100));
        }
        body = entity == null ? new byte[0] : read(peer, input, entity);
      } finally {
        peer.requestEnded();
      }
      fill(peer, response, 200, call.run(table, body, peer.share(), peer::hasEndedItsSide));
    } catch (Failure | Error e) {
      Failure failure = Failure.of(e);
      fill(peer, response, failure.status(), failure.forHttp());
    }
    return response;
  }

  private static byte[] read(Peer peer, HeadMeter input, HttpEntity entity) throws Failure {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] piece = new byte[16 * 1024];
    try {
      InputStream content = entity.getContent();
      while (true) {
        input.handedOn();
        int count = content.read(piece);
        if (count < 0) {
          return body.toByteArray();
        }
        if (body.size() + count > RequestJson.MAX_BYTES) {
          throw Failure.tooLarge();
        }
        peer.makeRoomFor(body.size() + count);
        body.write(piece, 0, count);
      }
    } catch (IOException e) {
      throw unreadable(peer);
    }
  }

  private static Failure unreadable(Peer peer) {
    try {
      peer.requestEnded();
    } catch (Failure cutOff) {
      return cutOff;
    }
    return Failure.invalid(
        400,
        "The request is not whole HTTP/1.1 with at most 100 headers of 16 KiB each and 64 KiB in"
            + " all.");
  }

  private static void fill(
      Peer peer, ClassicHttpResponse response, int status, @Nullable Object body) {
    response.setCode(status);
    response.setHeader("Connection", "close");
    response.setHeader("Cache-Control", "no-store");
    if (status == 401) {
      response.setHeader("WWW-Authenticate", "Bearer");
    }
    response.setEntity(new ByteArrayEntity(JsonValues.frame(body), ContentType.APPLICATION_JSON));
    peer.replyBegins();
  }

  private static DefaultBHttpServerConnection connection(Peer peer, HeadMeter input)
      throws IOException {
    DefaultBHttpServerConnection connection =
        new DefaultBHttpServerConnection("http", HEAD_LIMITS) {
          @Override
          public void bind(Socket socket) throws IOException {
            bind(
                new SocketHolder(socket) {
                  @Override
                  protected InputStream getInputStream(Socket own) {
                    return input;
                  }
                });
          }

          /** The peer closes the socket, once the reply is safe. */
          @Override
          public void close() throws IOException {
            flush();
          }
        };
    peer.channel().socket().setTcpNoDelay(true);
    connection.bind(peer.channel().socket());
    return connection;
  }
}
