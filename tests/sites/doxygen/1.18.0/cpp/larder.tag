<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<tagfile doxygen_version="1.18.0">
  <compound kind="file">
    <name>larder.hpp</name>
    <filename>larder_8hpp.html</filename>
    <class kind="class">larder::Shelf</class>
    <class kind="struct">larder::Shelf::Slot</class>
    <namespace>larder</namespace>
    <namespace>larder::cellar</namespace>
    <member kind="define">
      <type>#define</type>
      <name>LARDER_LIMIT</name>
      <anchorfile>larder_8hpp.html</anchorfile>
      <anchor>aee6f6950ade900bd01603877c0d61d4f</anchor>
      <arglist></arglist>
    </member>
  </compound>
  <compound kind="class">
    <name>larder::Shelf</name>
    <filename>classlarder_1_1Shelf.html</filename>
    <templarg>typename T</templarg>
    <class kind="struct">larder::Shelf::Slot</class>
    <member kind="function">
      <type></type>
      <name>Shelf</name>
      <anchorfile>classlarder_1_1Shelf.html</anchorfile>
      <anchor>aea6ea2505e8c353d82e7e3b1275fe8b4</anchor>
      <arglist>(int width)</arglist>
    </member>
    <member kind="function">
      <type></type>
      <name>~Shelf</name>
      <anchorfile>classlarder_1_1Shelf.html</anchorfile>
      <anchor>a4cc2429cdbe1ad734249aa19562ec46e</anchor>
      <arglist>()</arglist>
    </member>
    <member kind="function">
      <type>T</type>
      <name>fetch</name>
      <anchorfile>classlarder_1_1Shelf.html</anchorfile>
      <anchor>ad65f9550271e23b6697e2bdde3f640f8</anchor>
      <arglist>(const std::string &amp;label) const</arglist>
    </member>
    <member kind="function">
      <type>void</type>
      <name>insert</name>
      <anchorfile>classlarder_1_1Shelf.html</anchorfile>
      <anchor>a1612ebff9ce3cb802f109503fbe7615b</anchor>
      <arglist>(const std::string &amp;label, T thing)</arglist>
    </member>
    <member kind="function">
      <type>Shelf &amp;</type>
      <name>operator+=</name>
      <anchorfile>classlarder_1_1Shelf.html</anchorfile>
      <anchor>a5865239e67e41dc164c1547b94d31a85</anchor>
      <arglist>(const Shelf &amp;other)</arglist>
    </member>
    <member kind="function">
      <type>T</type>
      <name>operator()</name>
      <anchorfile>classlarder_1_1Shelf.html</anchorfile>
      <anchor>afe7764ea663254b6fa36d3437be8b066</anchor>
      <arglist>(int place) const</arglist>
    </member>
    <member kind="function" static="yes">
      <type>static Shelf</type>
      <name>standard</name>
      <anchorfile>classlarder_1_1Shelf.html</anchorfile>
      <anchor>a40d6bb80366c1c2f3ecd093ba034494d</anchor>
      <arglist>()</arglist>
    </member>
  </compound>
  <compound kind="struct">
    <name>larder::Shelf::Slot</name>
    <filename>structlarder_1_1Shelf_1_1Slot.html</filename>
    <member kind="variable">
      <type>int</type>
      <name>row</name>
      <anchorfile>structlarder_1_1Shelf_1_1Slot.html</anchorfile>
      <anchor>af3549d52723d0b880db9d0480d5e644d</anchor>
      <arglist></arglist>
    </member>
  </compound>
  <compound kind="namespace">
    <name>larder</name>
    <filename>namespacelarder.html</filename>
    <namespace>larder::cellar</namespace>
    <class kind="class">larder::Shelf</class>
    <member kind="typedef">
      <type>std::vector&lt; std::string &gt;</type>
      <name>Names</name>
      <anchorfile>namespacelarder.html</anchorfile>
      <anchor>a83caee3150266881004d7854696c87cc</anchor>
      <arglist></arglist>
    </member>
    <member kind="enumeration">
      <type></type>
      <name>Unit</name>
      <anchorfile>namespacelarder.html</anchorfile>
      <anchor>a31a6c576c23fd98a94f6d18c0fc61750</anchor>
      <arglist></arglist>
      <enumvalue file="namespacelarder.html" anchor="a31a6c576c23fd98a94f6d18c0fc61750ac5bc23dc24c013b95c88cf3aa7ab4e17">gram</enumvalue>
      <enumvalue file="namespacelarder.html" anchor="a31a6c576c23fd98a94f6d18c0fc61750af3f58ee455ae41da2ad5de06bf55e8de">cup</enumvalue>
    </member>
    <member kind="function">
      <type>std::optional&lt; int &gt;</type>
      <name>parse_grams</name>
      <anchorfile>namespacelarder.html</anchorfile>
      <anchor>a67d049cc42210ce857a5573b64bda396</anchor>
      <arglist>(const std::string &amp;text)</arglist>
    </member>
    <member kind="function">
      <type>std::optional&lt; int &gt;</type>
      <name>parse_grams</name>
      <anchorfile>namespacelarder.html</anchorfile>
      <anchor>a3ae740a1b460983b61b1612795280fa8</anchor>
      <arglist>(const char *text, int base=10)</arglist>
    </member>
    <member kind="function">
      <type>int</type>
      <name>grams</name>
      <anchorfile>namespacelarder.html</anchorfile>
      <anchor>a720aee01273629cdde2042e95cb7fdbf</anchor>
      <arglist>(const char *text)</arglist>
    </member>
  </compound>
  <compound kind="namespace">
    <name>larder::cellar</name>
    <filename>namespacelarder_1_1cellar.html</filename>
    <member kind="variable">
      <type>const int</type>
      <name>temperature</name>
      <anchorfile>namespacelarder_1_1cellar.html</anchorfile>
      <anchor>a5d3d33a9b89b9112cc674417b01e0e06</anchor>
      <arglist></arglist>
    </member>
  </compound>
</tagfile>
