<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<tagfile doxygen_version="1.9.7" doxygen_gitid="a5f0654670f7c6ba3de2b91b77a8591a90955c1e*">
  <compound kind="file">
    <name>larder.h</name>
    <filename>larder_8h.html</filename>
    <class kind="struct">shelf</class>
    <member kind="define">
      <type>#define</type>
      <name>LARDER_DOUBLE</name>
      <anchorfile>larder_8h.html</anchorfile>
      <anchor>a9e48aedbf5cbafa3aaa54b4277ebc245</anchor>
      <arglist>(grams)</arglist>
    </member>
    <member kind="typedef">
      <type>unsigned long</type>
      <name>grams_t</name>
      <anchorfile>larder_8h.html</anchorfile>
      <anchor>a3f114467734211f62aef834d1092adf9</anchor>
      <arglist></arglist>
    </member>
    <member kind="enumeration">
      <type></type>
      <name>unit</name>
      <anchorfile>larder_8h.html</anchorfile>
      <anchor>a382b9040d9c3849b9350104bb5b3acfc</anchor>
      <arglist></arglist>
    </member>
    <member kind="enumvalue">
      <name>UNIT_GRAM</name>
      <anchorfile>larder_8h.html</anchorfile>
      <anchor>a382b9040d9c3849b9350104bb5b3acfcaebc26aefddf268136ac6e029b9e06b08</anchor>
      <arglist></arglist>
    </member>
    <member kind="function">
      <type>int</type>
      <name>parse_grams</name>
      <anchorfile>larder_8h.html</anchorfile>
      <anchor>a56a6b31d26c3906f8db2299b29a52077</anchor>
      <arglist>(const char *text, grams_t *result)</arglist>
    </member>
    <member kind="function">
      <type>void *</type>
      <name>shelf_fetch</name>
      <anchorfile>group__shelves.html</anchorfile>
      <anchor>ga402839cc23b152b04acd0d012b65d93f</anchor>
      <arglist>(struct shelf *shelf, const char *label)</arglist>
    </member>
  </compound>
  <compound kind="struct">
    <name>shelf</name>
    <filename>structshelf.html</filename>
    <member kind="variable">
      <type>int</type>
      <name>size</name>
      <anchorfile>structshelf.html</anchorfile>
      <anchor>a72c36d0cd7b9eb2766b6dc4fa557c4e8</anchor>
      <arglist></arglist>
    </member>
    <member kind="variable">
      <type>void(*</type>
      <name>on_empty</name>
      <anchorfile>structshelf.html</anchorfile>
      <anchor>a2e8ce75539b95596eec43cfd346806ed</anchor>
      <arglist>)(int code)</arglist>
    </member>
  </compound>
  <compound kind="group">
    <name>shelves</name>
    <title>Shelves</title>
    <filename>group__shelves.html</filename>
    <member kind="function">
      <type>void *</type>
      <name>shelf_fetch</name>
      <anchorfile>group__shelves.html</anchorfile>
      <anchor>ga402839cc23b152b04acd0d012b65d93f</anchor>
      <arglist>(struct shelf *shelf, const char *label)</arglist>
    </member>
  </compound>
</tagfile>
