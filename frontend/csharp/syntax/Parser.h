// Parses a file one declaration at a time, so that what the grammar cannot read in one of them
// does not reach its neighbours.
#pragma once

#include "frontend/csharp/syntax/Node.h"

#include <deque>
#include <memory>

struct TSParser;
struct TSTreeCursor;

namespace dcc::csharp {

/// It owns the nodes.
class Parser {
public:
  explicit Parser(Messages &messages);

  /// Takes a file that has been preprocessed.
  const Node *parseFile(const File &file);
  /// Takes a file that is one expression. Null if it is anything else.
  const Node *parseExpression(const File &file);

private:
  struct Piece;
  struct Extent;

  /// Parses declarations up to a closing brace or the end, and returns where it stopped.
  unsigned parseMembers(const File &file, unsigned at, Node &owner, unsigned depth);
  Node *parseDeclaration(const File &file, const Extent &extent);
  /// Null, with `problem` set, if the piece is not one whole declaration.
  Node *parse(const Piece &piece);
  Node *convert(TSTreeCursor &cursor, const Piece &piece, unsigned depth);

  Messages &messages;
  std::unique_ptr<TSParser, void (*)(TSParser *)> parser;
  std::deque<Node> nodes;
  std::deque<Message> problems;
  const Message *problem = nullptr;
};

} // namespace dcc::csharp
